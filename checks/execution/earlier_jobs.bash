# Jobs that earlier rows started are not this bash's children. These let `kill %1`, `wait` and `jobs` reach them.
# __cs_jobs holds each job's process ids, by job number from 1. A job of this row's own takes precedence.

# `$!` can't be assigned, and approved text is never changed. So it names a process that lives as long as the last job
# and passes signals on to it. `kill`, `wait` and the variables that are saved get the job's own id instead.
__cs_stand_in_for() {
    builtin read -r _ < <(
        builtin trap 'builtin kill "$1"' TERM INT HUP
        builtin echo ready
        exec >/dev/null 2>&1
        while builtin kill -0 "$1"; do command -p sleep 0.1; done
    )
    __cs_stand_in=$! __cs_stood_for=$1
}

__cs_resolve() {
    __cs_words=()
    builtin local word IFS=' '
    for word; do
        if [[ $word == %* ]] && ! builtin jobs -- "$word" >/dev/null 2>&1; then
            case $word in
                % | %% | %+) word=${__cs_jobs[-1]} ;;
                %[1-9] | %[1-9][0-9]) word=${__cs_jobs[${word#%}]-$word} ;;
            esac
            builtin read -ra __cs_pids <<<"$word" && __cs_words+=("${__cs_pids[@]}")
        elif [[ $word == "${__cs_stand_in-none}" ]]; then
            __cs_words+=("$__cs_stood_for")
        else
            __cs_words+=("$word")
        fi
    done
}

kill() {
    __cs_resolve "$@"
    # Ending one process of a pipeline may end the next, which is no error.
    builtin kill "${__cs_words[@]}" 2>/dev/null || builtin kill "${__cs_words[@]}"
}

# An earlier job's failure is reported on its own row, so waiting for one succeeds.
wait() {
    builtin local word own IFS=' '
    own=()
    __cs_resolve "$@"
    (($#)) || builtin read -ra __cs_words <<<"${__cs_jobs[*]}"
    for word in "${__cs_words[@]}"; do
        if [[ " ${__cs_jobs[*]} " == *" $word "* ]]; then
            while builtin kill -0 "$word" 2>/dev/null; do command -p sleep 0.02; done
        else
            own+=("$word")
        fi
    done
    (($# && !${#own[@]})) || builtin wait "${own[@]}"
}

jobs() {
    builtin local number pid
    for number in "${!__cs_jobs[@]}"; do
        pid=${__cs_jobs[number]##* }
        builtin kill -0 "$pid" 2>/dev/null || continue
        if [[ ${1-} == -*p* ]]; then builtin echo "$pid"; else builtin echo "[$number]  $pid Running"; fi
    done
    builtin jobs "$@"
}
