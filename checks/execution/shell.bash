# Makes a fresh bash stand in for one long terminal session. shell.py calls these around each command.
#
# Descriptor 217 carries facts to Countersign as NUL-ended records: `folder PATH`, `ending`, `saved`, `jobs LISTING`, `last N`.
# The state file is code that the sandbox wrote, so only a bash inside the sandbox ever reads it.
# Everything is called through `builtin`, since a command may have defined a function of the same name.

# __cs_enter RESET: go to the folder that this row resets to, or to where the last one ended.
__cs_enter() {
    if [[ -n $1 ]]; then
        builtin cd -- "$1" || builtin exit
        __cs_previous_folder=$__cs_folder
    elif ! builtin cd -- "$__cs_folder" 2>/dev/null; then
        # A terminal stays in a folder that was deleted, so that `cd ..` still leads to its parent.
        { command -p mkdir -- "$__cs_folder" && builtin cd -- "$__cs_folder" && command -p rmdir -- "$PWD"; } 2>/dev/null ||
            builtin cd -- "$HOME" || builtin exit
    fi
    OLDPWD=${__cs_previous_folder:-$PWD}
    builtin printf 'folder %s\0' "$PWD" >&217
}

# __cs_status STATUS WORD: sets `$?` and `$_` for the command, as the row before it left them.
__cs_status() { builtin return "$1"; }

# __cs_provide PROGRAM: the runner has done its work, so for this command alone it does nothing.
__cs_provide() {
    __cs_provided+=("$1")
    builtin eval "function $1 { builtin echo '$1: the runner has provided this' >&2; }"
}

__cs_save() {
    builtin local __cs_name __cs_names __cs_kept __cs_index
    builtin eval '__cs_names=(' '"${!'{{a..z},{A..Z},_}'@}"' ')'
    for __cs_name in "${__cs_names[@]}"; do
        case $__cs_name in
            BASH_ENV) ;;
            __cs_* | _ | BASH | BASH_* | BASHOPTS | BASHPID | SHELLOPTS | COMP_WORDBREAKS | DIRSTACK | EPOCH*) continue ;;
            EUID | UID | PPID | GROUPS | FUNCNAME | HISTCMD | LINENO | PIPESTATUS | RANDOM | SRANDOM) continue ;;
            SECONDS | SHLVL | PWD | OLDPWD) continue ;;
        esac
        __cs_kept+=("$__cs_name")
    done
    for __cs_name in ${__cs_stand_in+"${__cs_kept[@]}"}; do
        [[ ${!__cs_name-} == "$__cs_stand_in" ]] && builtin printf -v "$__cs_name" %s "$__cs_stood_for"
    done
    builtin echo 'builtin shopt -s extglob'  # A function that uses it doesn't parse without it.
    builtin declare -p -- "${__cs_kept[@]}"
    builtin printf '__cs_folder=%q __cs_previous_folder=%q\n' "$PWD" "${OLDPWD-}"
    for ((__cs_index = ${#DIRSTACK[@]} - 1; __cs_index > 0; __cs_index--)); do
        builtin printf 'builtin pushd -n -- %q >/dev/null\n' "${DIRSTACK[__cs_index]}"
    done
    builtin printf 'builtin ulimit -Sn ' && builtin ulimit -Sn
    builtin umask -p
    builtin echo '{'  # One compound is parsed whole, before any alias or function in it takes effect.
    if [[ $BASHOPTS == "$__cs_first_options" ]]; then builtin echo 'builtin shopt -u extglob'; else builtin shopt -p; fi
    builtin shopt -po allexport noclobber noglob pipefail  # errexit, nounset and xtrace end with their command.
    builtin unset -f __cs_enter __cs_status __cs_provide __cs_save __cs_finish "${__cs_provided[@]}"
    [[ -z ${__cs_jobs[*]-} ]] || builtin unset -f __cs_stand_in_for __cs_resolve kill wait jobs
    builtin declare -f
    builtin alias -p
    builtin echo '}'
}

# __cs_finish STATUS STATE: runs once, after the command or when the command ends the shell.
__cs_finish() {
    builtin set +euvx
    builtin trap - EXIT ERR DEBUG RETURN  # A terminal would not run the command's own EXIT trap yet.
    builtin trap '' XFSZ
    builtin printf 'ending\0' >&217
    __cs_save >|"$2" && builtin printf 'saved\0' >&217
    if [[ $! != "${__cs_stand_in-}" ]]; then
        # Bash itself collects a job that dies at once, and then the keeper never learns its status.
        command -p sleep 0.05
        { builtin printf 'jobs ' && LC_ALL=C builtin jobs -l && builtin printf '\0'; } >&217
        builtin kill -0 "$!" || { builtin wait "$!"; builtin printf 'last %s\0' "$?" >&217; }
    fi
    builtin exit "$1"
}
