"""Commands that would not end: servers and watchers wait to be stopped, and prompts wait for a person."""

import re

from checks.discovery.candidates import Candidate
from checks.discovery.invocations import Invocation
from checks.discovery.lookalikes import any_of
from checks.discovery.programs import PACKAGE_MANAGERS, names

_TASK_RUNNER = r"(?:npm|make|just|task|mage|rake|turbo|nx|gulp|grunt|invoke|inv|poe|deno task|composer|mix|(?:mise|pixi|pdm|hatch))(?: (?:run|r))?(?: -\S+)*"
_SERVING = r"(?:dev|develop|serve|server|watch|preview|storybook|livehtml|runserver|devserver|autobuild)"
_ENDING = r"(?:build|install|setup|deps|stop|down|clean|reset|init|lint|check|migrate|test|env|requirements|status|kill|generate|up|package|ci)"
# Each is matched at the start of a call.
_LONG_RUNNING = any_of(
    rf"{_TASK_RUNNER} (?!(?:\S*[:_-])?{_ENDING}\b(?![:_-]watch)|develop\b(?<!npm develop))(?:\S+[:_-])?{_SERVING}(?:[:_-]\S+)?(?: |$)",
    rf"{_TASK_RUNNER} (?:\S+:)?start(?::\S+)?(?: |$)",
    r"(?:uvicorn|gunicorn|hypercorn|daphne|granian|waitress-serve|http\.server|SimpleHTTPServer|sphinx-autobuild|tensorboard|ptw|pytest-watch"
    r"|nodemon|http-server|live-server|serve|webpack-dev-server|browser-sync|json-server|lite-server|start-storybook|air|reflex|watchexec"
    r"|entr|bacon|puma|unicorn|rackup|sidekiq|guard|redis-server|mongod|mysqld|postgres|memcached|etcd|ngrok|dockerd|minio|voila)(?: |$)",
    r"(?:flask|streamlit|fastapi|litestar|chainlit|gradio|quart|sanic)\b.* (?:run|dev)\b|jupyter[ -](?:lab|notebook|server)(?! build)\b|celery\b.* (?:worker|beat|flower)\b",
    r"(?:next|nuxt|nuxi|astro|remix|gatsby|expo|react-native|react-scripts|vite|wrangler|vercel|netlify|tauri|nest|docusaurus|vitepress|storybook"
    r"|mint|mintlify|skaffold|tilt|foreman|goreman|honcho|overmind|langgraph|wails|quarkus|func) (?:dev|develop|start|preview|up)\b",
    r"vite(?: --\S+(?: \d+)?)*$|parcel (?!build)|hugo\b.* server\b|rails (?:s|server)\b|php\b.* -S |caddy run|firebase emulators:start|dev$",
    r"(?:mvnw?|gradlew?)\b.*[ :](?:spring-boot:run|bootRun|quarkus:dev|quarkusDev|jetty:run|tomcat7?:run|liberty:dev|--continuous)\b",
    r"(?:cargo|dotnet|tsx) watch\b|cargo (?:tauri|leptos) (?:dev|watch)|(?:iex -S )?mix (?:phx\.server|run --no-halt)|flutter run|sbt .*~",
    r"(?:docker|podman)[ -]compose\b(?!.* --(?:abort-on|exit-code|no-start)).* (?:up|watch)\b",
    r"(?:docker|podman) (?:container )?run\b.* (?:-p|-P|--publish)\b",
    r"kubectl\b.* (?:port-forward|proxy|-w|--watch)\b|minikube (?:tunnel|dashboard)|ping(?!.* -c)\b|nc\b.* -l",
    r"(?:tail|journalctl|(?:docker|podman|kubectl|docker-compose)\b.* logs)\b.* (?:-[a-z]*[fF]|--follow)\b",
    r"(?:tsc|rollup|webpack|babel|sass|mocha)\b.* -w\b|(?!echo).* --(?:watch(?:All)?(?![=-])|reload|hot|serve|looponfail)(?: |$)",
    r"(?:python|node|bun|deno run|tsx|ts-node|ruby|go run)(?: -\S+)* (?:\S*[/_-])?(?:server|serve)(?:\.\w+|/|/main\.go)?(?: |$)",
)
_SERVING_SUBCOMMAND = re.compile(
    r"(?:\S+ ){1,2}?(?:-- )?(?:serve|server|runserver|runserver_plus|watch|daemon|dev|start-dev)(?: -| [\d./]| [\w-]+[./:]|$| start| run)|\S*[_-]?(?:server|daemon|controller|operator|exporter)(?: -|$)"
)
_ENDS_AT_ONCE = re.compile(
    r" (?:--help|-h|help|--version|-d|-i?t?di?t?|--detach|--daemon|--daemonize|--wait|--dry-run|--background)(?: |$)"
)
_NEVER_SERVE = names("""
    cd ls cat echo printf export source . mkdir cp mv rm ln touch chmod curl wget tar unzip open xdg-open git gh kubectl helm
    systemctl service brew pip apt apt-get cmake venv virtualenv pytest tox nox sleep claude codex gemini which grep sed kill
    minikube kind pg_ctl conda pyenv nvm rustup gem pipx terraform pm2 supabase vagrant launchctl
""")
_PREPARES = re.compile(
    r"[ :](?:install|i|ci|add|build|init|new|create|sync|test|lint|check|migrate|generate|setup|stop|down|compile|package|clean|config|status|list|pull|get|mod|restore)(?![\w./])"
)
_SERVER_WORDS = any_of(
    r"\b(?:start|launch|run|spin|boot|fire)(?:s|es|ing|ning)?(?: up)? (?:(?!(?:tests?|against|on|with|from|in|to|for|and|if|this|following)\b)[\w.'/-]+ ){0,4}"
    r"(?:server|daemon|web ?app|web (?:ui|interface)|dashboard|watcher|proxy|gateway|backend|frontend)\b(?! tests?)",
    r"\b(?:dev(?:elopment)? (?:server|mode)|watch(?:ing)? (?:mode|for|files)|(?:hot|live|auto)[ -]reload\w*|until (?:stopped|interrupted)|ctrl[+-]c to)\b",
    r"^\W*serves?\b|\blistens? on\b|\b(?:at|on) (?:https?://)?(?:localhost|127\.0\.0\.1):\d+",
    flags=re.IGNORECASE,
)
_INTERACTIVE = any_of(
    r"(?:python|ipython|bpython|node|deno|irb|pry|ghci|iex|erl|lua|R|julia|scala|sbt|clj|jshell|bash|sh|zsh|fish|pwsh|bc|claude|codex|gemini|su|tmux|screen)$",
    r"(?:vi|vim|nvim|nano|emacs|pico|hx|micro|gedit|\$\{?(?:EDITOR|VISUAL)\}?)(?!.* (?:--version|--headless|--batch|-batch|\+qa(?:ll)?|-es)\b)(?: |$)",
    r"(?:less|more|man|top|htop|btop|lazygit|k9s|passwd|chsh|visudo|read -\w*p|ccmake|mysql_secure_installation|pdb)(?: |$)|crontab -e|sudo -[vis]$",
    r"(?:gdb|lldb)(?!.* -?-batch)\b|dlv (?:debug|attach|exec|test)|pytest\b.* --pdb\b|python -i\b|iex -S mix$",
    r"(?:psql|mysql|mongosh|mongo)(?!.* (?:-[cfelV]|--(?:command|file|execute|eval|version))\b)(?: |$)|sqlite3(?: \S+)?$|redis-cli(?: -\w \S+)*$",
    r"(?:npm (?:init|create)|poetry init|pdm init|composer init|cookiecutter|copier copy|yo|create-[\w-]+|sphinx-quickstart|changeset$)(?!.* (?:-y|--yes|-n|--no-input|--defaults|--template|-q)\b)",
    r"\S+ (?:auth )?(?:login|adduser)(?!.* --(?:password|with-token|token))(?: -\S+| \S+\.\w+)*$|aws configure(?: sso)?$|gcloud init|ssh-keygen(?!.* -[NRylF])\b|ssh(?: -\w \S+)* \S+$",
    r"(?:poetry|pipenv|hatch|pixi|devbox|nix|vagrant) (?:shell|develop|ssh)$|nix-shell$|.*\b(?:repl|createsuperuser|dbshell|menuconfig|tinker)$|(?:python )?manage\.py shell|rails (?:c|console)\b",
    r"(?:docker|podman|kubectl|docker-compose)\b.* (?:run|exec)\b.* (?:/bin/)?(?:ba|z)?sh$|kubectl edit\b|git (?:rebase|add) (?:-i|-p)\b|git commit(?: -[asS]+| --amend)*$",
    r"(?!docker|podman).* --interact(?:ive)?(?: |$)|cypress open|playwright (?:codegen|test.* --(?:ui|debug))\b",
)
_PROMPT_WORDS = re.compile(
    r"(?i)(?<!non-)(?<!non )(?<!not )\b(?:interactive(?:ly)?|wizard|repl|tui|picker|prompts? (?:you|for)|be prompted)\b"
)


def is_long_running(candidate: Candidate, called: list[Invocation]) -> bool:
    waiting = [
        call
        for call in called
        if not call.background and "timeout" not in call.wrappers and not _ENDS_AT_ONCE.search(call.line)
    ]
    if any(serves(call) for call in waiting):
        return True
    return bool(waiting) and waiting[-1] is called[-1] and _is_described_as(_SERVER_WORDS, candidate, waiting[-1])


def serves(call: Invocation) -> bool:
    if "watch" in (call.program, *call.wrappers) or _LONG_RUNNING.match(call.line):
        return True
    is_a_tool = call.program in _NEVER_SERVE or (call.program in PACKAGE_MANAGERS and call.args[:1] != ("run",))
    return not is_a_tool and not _PREPARES.search(call.line) and bool(_SERVING_SUBCOMMAND.match(call.line))


def is_interactive(candidate: Candidate, called: list[Invocation]) -> bool:
    waiting = [
        call for call in called if not call.has_input and not re.search(" --(?:help|version|yes)| -y\\b", call.line)
    ]
    if any(_INTERACTIVE.match(call.line) for call in waiting):
        return True
    return bool(waiting) and _is_described_as(_PROMPT_WORDS, candidate, waiting[-1])


def _is_described_as(words: re.Pattern[str], candidate: Candidate, call: Invocation) -> bool:
    """The words that introduce a block are about its last command: the others prepare for it."""
    if call.program in _NEVER_SERVE or _PREPARES.search(call.line):
        return False
    described = [*candidate.remark.split("\n"), candidate.lead if candidate.ends_block else ""]
    return any(words.search(text) for text in described)
