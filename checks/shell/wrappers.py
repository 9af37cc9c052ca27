"""Programs that run the command in their arguments, and how to find that command."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from checks.shell.model import Word
from checks.shell.options import read_arguments
from checks.shell.words import joined

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_VERSIONED = re.compile(r"(python|pypy|pip|ruby|perl|php|lua|node)[\d.]*t?")


class Wrapper(NamedTuple):
    example: str  # Runs `tool`. It starts with the program's name.
    verbs: str = ""  # The subcommand that makes it a wrapper. `|` separates alternatives.
    valued: str = ""  # Options that take a value.
    skips: int = 0  # Operands before the command.
    inert: str = ""  # Options with which it runs nothing.
    script: str = ""  # Options whose value is shell text.
    folder: str = ""  # Options whose value is where the command runs.
    joins: bool = False  # It joins the command's words and gives them to a shell.
    after_dashes: bool = False  # The command is what follows `--`.
    provides: bool = False  # It finds the program itself, so that need not be on PATH.
    elsewhere: bool = False  # The command runs in a container or on another machine.


_UV = (
    "--with -w --with-editable --with-requirements --python -p --extra --group --only-group --no-group --no-extra "
    "--package --project --directory --env-file --from --index --index-url --default-index --extra-index-url "
    "--cache-dir --config-file --color --resolution --prerelease --exclude-newer --link-mode"
)
_NPX = "-p --package -c --call -w --workspace --prefix --registry --cache --loglevel"
_PNPM = "-C --dir -F --filter --package --workspace-concurrency --reporter"
_CONDA = "-n --name -p --prefix --cwd"
_DOCKER = (
    "-e --env --env-file -v --volume --volumes-from --mount -w --workdir -u --user -p --publish --name --network --net "
    "--entrypoint --platform -l --label -h --hostname -m --memory --cpus --gpus --device --cap-add --cap-drop --pull "
    "--security-opt --add-host --link --restart --shm-size --ulimit --tmpfs --pid --ipc --userns --group-add --expose "
    "--runtime --dns --log-driver --log-opt -f --file --project-name --profile --project-directory -H --host --context"
)
_CONTAINER = "run|exec|container run|container exec|compose run|compose exec"
_XARGS = "-a -d -E -I -L -n -P -s -J --arg-file --delimiter --max-args --max-procs --max-chars --max-lines"
_SSH = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"

WRAPPERS = (
    Wrapper("sudo -u root tool", valued="-u -g -h -p -C -D -R -T -U --user --group --chdir"),
    Wrapper("su root -c tool", valued="-c --command -s --shell", skips=9, script="-c --command"),
    Wrapper("pkexec tool", valued="--user"),
    Wrapper("gosu root tool", skips=1),
    Wrapper("doas -u root tool", valued="-u -C"),
    Wrapper(
        "env -u HOME A=1 tool",
        valued="-u --unset -C --chdir -S --split-string -a --argv0 -P",
        script="-S --split-string",
        folder="-C --chdir",
    ),
    Wrapper("command -p tool", inert="-v -V"),
    Wrapper("builtin tool"),
    Wrapper("exec -a name tool", valued="-a"),
    Wrapper("coproc tool"),
    Wrapper("noglob tool"),
    Wrapper("nohup tool"),
    Wrapper("time -p tool", valued="-f -o --format --output"),
    Wrapper("nice -n 5 tool", valued="-n --adjustment"),
    Wrapper("ionice -c 3 tool", valued="-c -n --class --classdata", inert="-p"),
    Wrapper("timeout -s KILL 5 tool", valued="-s -k --signal --kill-after", skips=1),
    Wrapper("gtimeout 5 tool", valued="-s -k --signal --kill-after", skips=1),
    Wrapper("stdbuf -o L tool", valued="-i -o -e --input --output --error"),
    Wrapper("setsid -f tool"),
    Wrapper("unbuffer tool"),
    Wrapper("chronic tool"),
    Wrapper("caffeinate -i tool", valued="-t -w"),
    Wrapper("taskset -c 0 tool", skips=1, inert="-p"),
    Wrapper("chrt -f 1 tool", skips=1, inert="-p"),
    Wrapper("chroot /srv tool", skips=1),
    Wrapper("unshare -rn tool"),
    Wrapper("fakeroot tool", valued="-i -s -l"),
    Wrapper("flock -w 5 lock tool", valued="-w -E -c --timeout --command", skips=1, script="-c --command"),
    Wrapper("script -qc tool log", valued="-c --command", skips=9, script="-c --command"),
    Wrapper("busybox tool", provides=True),
    Wrapper("strace -o log tool", valued="-o -e -p -s -u -E -P"),
    Wrapper("ltrace -o log tool", valued="-o -e -p -s"),
    Wrapper("valgrind -q tool"),
    Wrapper("xvfb-run -a tool", valued="-s -n -e -f -p -w --server-args --server-num"),
    Wrapper("dbus-run-session -- tool"),
    Wrapper("xargs -n 1 tool", valued=_XARGS),
    Wrapper("parallel -j 4 tool", valued="-j --jobs -n -N -I -a -S --colsep --joblog --halt", joins=True),
    Wrapper("watch -n 5 tool", valued="-n --interval", joins=True),
    Wrapper("nodemon -x tool", valued="-x --exec -e --ext -w --watch", skips=9, script="-x --exec"),
    Wrapper("entr -r tool"),
    Wrapper("watchexec -e py tool", valued="-e --exts -w --watch -i --ignore -f --filter", joins=True),
    Wrapper("cross-env A=1 tool"),
    Wrapper("cross-env-shell A=1 tool", joins=True),
    Wrapper("shx tool", provides=True),
    Wrapper("dotenv -e .env -- tool", valued="-e -f -c -v", after_dashes=True),
    Wrapper("dotenv run tool", "run", "-e -f"),
    Wrapper("dotenvx run -- tool", "run", after_dashes=True),
    Wrapper("direnv exec . tool", "exec", skips=1),
    Wrapper("npx -y tool@1", valued=_NPX, script="-c --call", provides=True),
    Wrapper("pnpx tool", valued=_NPX, provides=True),
    Wrapper("bunx tool", valued="-p --package", provides=True),
    Wrapper("npm exec -- tool", "exec|x", _NPX, script="-c --call", provides=True),
    Wrapper("pnpm -r exec tool", "exec|dlx", _PNPM, folder="-C --dir", provides=True),
    Wrapper("yarn dlx tool", "exec|dlx", "--cwd -p --package", folder="--cwd", provides=True),
    Wrapper("bun x tool", "x", "-p --package", provides=True),
    Wrapper("lerna exec -- tool", "exec", "--scope --ignore --concurrency", joins=True),
    Wrapper("corepack tool", provides=True),
    Wrapper("uv run --with x tool", "run|tool run", _UV, folder="--directory", provides=True),
    Wrapper("uvx --from x tool", valued=_UV, folder="--directory", provides=True),
    Wrapper("pipx run --spec x tool", "run", "--spec --python --pip-args --index-url", provides=True),
    Wrapper("poetry run tool", "run", "-C --directory -P --project", folder="-C --directory", provides=True),
    Wrapper("pipenv run tool", "run", provides=True),
    Wrapper("pdm run tool", "run", "-p --project --venv", provides=True),
    Wrapper("hatch run tool", "run", "-e --env", provides=True),
    Wrapper("rye run tool", "run", provides=True),
    Wrapper("pixi run -e dev tool", "run|exec", "-e --environment --manifest-path -s --spec", provides=True),
    Wrapper("conda run -n dev tool", "run", _CONDA, folder="--cwd", provides=True),
    Wrapper("mamba run -n dev tool", "run", _CONDA, folder="--cwd", provides=True),
    Wrapper("micromamba run -n dev tool", "run", _CONDA, folder="--cwd", provides=True),
    Wrapper("bundle exec tool", "exec", provides=True),
    Wrapper("composer exec tool", "exec", provides=True),
    Wrapper("rbenv exec tool", "exec", provides=True),
    Wrapper("pyenv exec tool", "exec", provides=True),
    Wrapper("asdf exec tool", "exec", provides=True),
    Wrapper("opam exec -- tool", "exec", "--switch", provides=True),
    Wrapper("stack exec -- tool", "exec", provides=True),
    Wrapper("cabal exec -- tool", "exec", provides=True),
    Wrapper("rustup run nightly tool", "run", skips=1, provides=True),
    Wrapper("mise exec node@22 -- tool", "exec|x", after_dashes=True, provides=True),
    Wrapper("devbox run tool", "run", provides=True),
    Wrapper("nix-shell -p jq --run tool", valued="--run --command", skips=99, script="--run --command", provides=True),
    Wrapper("git submodule foreach tool", "submodule foreach", "-C -c", joins=True),
    Wrapper("git bisect run tool", "bisect run", "-C -c"),
    Wrapper("docker run --rm -v a:b image tool", _CONTAINER, _DOCKER, skips=1, provides=True, elsewhere=True),
    Wrapper("podman exec box tool", _CONTAINER, _DOCKER, skips=1, provides=True, elsewhere=True),
    Wrapper("docker-compose exec web tool", "run|exec", _DOCKER, skips=1, provides=True, elsewhere=True),
    Wrapper("kubectl exec pod -- tool", "exec", "-n --namespace", after_dashes=True, provides=True, elsewhere=True),
    Wrapper("ssh -p 22 host tool", valued=_SSH, skips=1, joins=True, provides=True, elsewhere=True),
)
_BY_PROGRAM: dict[str, list[Wrapper]] = {}
for _wrapper in WRAPPERS:
    _BY_PROGRAM.setdefault(_wrapper.example.split()[0], []).append(_wrapper)
_PYTHON = Wrapper("python -m tool", provides=True)
_FIND = Wrapper("find . -exec tool {} +")


@dataclass(eq=False, repr=False)
class Wrapped:
    """The command inside a wrapper: its words, or the text that the wrapper gives to a shell."""

    wrapper: Wrapper
    words: list[Word] = field(default_factory=list)
    script: Word | None = None
    assignments: list[tuple[str, Word]] = field(default_factory=list)
    folder: Word | None = None


@lru_cache(maxsize=256)
def program_name(path: str) -> str:
    """`/usr/bin/python3.12` is `python`: rules name programs without a folder or a version."""
    name = path.rpartition("/")[2]
    return versioned[1] if (versioned := _VERSIONED.fullmatch(name)) else name


def unwrap(words: Sequence[Word]) -> list[Wrapped]:
    """The commands that `words` would start directly. Empty when it is no wrapper."""
    program = program_name(words[0].text)
    if program in ("python", "pypy", "py"):
        arguments = read_arguments(words[1:], "-m -c -W -X", stop=True, last="-m -c")
        module = arguments.value("-m")
        return [Wrapped(_PYTHON, [module, *arguments.operands])] if module else []
    if program in ("find", "fd", "fdfind"):
        return _find_actions(words)
    for wrapper in _BY_PROGRAM.get(program, ()):
        if wrapped := _unwrap(wrapper, words[1:]):
            return [wrapped]
    return []


def _unwrap(wrapper: Wrapper, words: Sequence[Word]) -> Wrapped | None:
    arguments = read_arguments(words, wrapper.valued, stop=True)
    verbs = [verb.split() for verb in wrapper.verbs.split("|")]
    passed: list[str] = []
    skips = wrapper.skips
    while arguments.operands and (passed not in verbs or skips):
        if passed in verbs:
            skips -= 1
        else:
            passed.append(arguments.operands[0].text)
            if not any(verb[: len(passed)] == passed for verb in verbs):
                return None
        rest = read_arguments(arguments.operands[1:], wrapper.valued, stop=True)
        arguments.options, arguments.operands = arguments.options + rest.options, rest.operands
    if arguments.has(wrapper.inert):
        return None
    wrapped = Wrapped(wrapper, arguments.operands, arguments.value(wrapper.script), [], arguments.value(wrapper.folder))
    if wrapper.after_dashes:
        texts = [word.text for word in words]
        wrapped.words = list(words[texts.index("--") + 1 :]) if "--" in texts else []
    return _tidied(wrapped)


def _tidied(wrapped: Wrapped) -> Wrapped | None:
    while wrapped.words and (
        (assigned := ASSIGNMENT.match(wrapped.words[0].text)) or wrapped.words[0].text in ("!", "-")
    ):
        word = wrapped.words.pop(0)
        if assigned:
            wrapped.assignments.append((assigned[0][:-1], word.after(assigned.end())))
    if wrapped.words and wrapped.wrapper.joins:
        wrapped.script = as_one_word(wrapped.words)
    if wrapped.script:
        wrapped.words = []
    elif wrapped.words and wrapped.wrapper.provides and wrapped.words[0].is_literal:
        wrapped.words[0] = replace(wrapped.words[0], text=re.sub(r"(?<=\w)(@|==)[^/]*$", "", wrapped.words[0].text))
    return wrapped if wrapped.words or wrapped.script else None


def as_one_word(words: Sequence[Word]) -> Word:
    """`words` with spaces between them, as `eval` and `ssh` join their arguments."""
    return joined([part for word in words for part in (" ", *(word.parts or [word.text]))][1:])


def _find_actions(words: Sequence[Word]) -> list[Wrapped]:
    is_find = program_name(words[0].text) == "find"
    starts = ("-exec", "-execdir", "-ok", "-okdir") if is_find else ("-x", "-X", "--exec", "--exec-batch")
    actions: list[Wrapped] = []
    inside = False
    for word in words:
        if not inside:
            inside = word.text in starts
            actions += [Wrapped(_FIND)] * inside
        elif word.text == ";" or (word.text == "+" and [last.text for last in actions[-1].words[-1:]] == ["{}"]):
            inside = False
        else:
            actions[-1].words.append(word)
    return [action for action in actions if action.words]
