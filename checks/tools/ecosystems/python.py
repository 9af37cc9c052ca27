"""Python."""

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import FETCHING, ONLY_CHECKS, changes, installs, resolves, safe
from checks.tools.task_names import BY_ITS_NAME, USUAL_TASK

_LOCAL = r"(?:-e)?\.(?:/\S*|\[\S*\])?"
_MANAGE = r"(?:\S*/)?manage\.py"
_PROJECTS = "poetry pdm pipenv pixi rye"
_CONDA = "conda mamba micromamba"

COMMANDS = (
    pinned("install", "pip install -e '.[dev]'", "pip", rf"install (?:.* )?{_LOCAL}", also="install-self"),
    pinned("install", "pip install -r requirements.txt", "pip", r"install (?:.* )?(?:-r|--requirement|--group)"),
    pinned("install", "uv pip install -e .", "uv", r"pip install (?:.* )?\.(?:\[\S*\])?", also="install-self"),
    pinned("install", "uv pip sync requirements.txt", "uv", r"pip sync|pip install (?:.* )?-r"),
    pinned("install", "uv sync", "uv", "sync", also="install-self"),
    pinned("install", "poetry install", _PROJECTS, r"(?:install|sync)(?: [-.].*)?$", also="install-self"),
    pinned("install", "conda env create", "conda mamba", "env create", also="environment"),
    pinned("install", "maturin develop", "maturin", "develop", also="install-self"),
    pinned("install", "python setup.py develop", "python", r"(?:\S*/)?setup\.py develop", also="install-self"),
    Does(
        "install-published", "pip install -e git+https://a/b", "pip uv", r"(?:pip )?install (?:-e|--editable) git\+\S+"
    ),
    Does("install", "pip install -e lib", "pip uv", r"(?:pip )?install (?:.* )?(?:-e|--editable)", also="install-self"),
    Does(
        "install", "uv pip install --group dev", "pip uv", r"(?:pip )?install (?:.* )?(?:-U?r|--group|--requirement)\S*"
    ),
    Does("install", "flit install", "flit", "install", also="install-self"),
    Does("install", "python setup.py install", "python", r"setup\.py install", also="install-self"),
    Does("install", "hatch env create", f"hatch {_CONDA}", "env (?:create|update)", also="environment"),
    Does("install", "conda create -f environment.yml", _CONDA, "create (?:.* )?(?:-f|--file)", also="environment"),
    Does("install", "pip-sync", "pip-sync"),
    Does("install-self", "pipx install .", "pipx uv pip", rf"(?:tool )?install (?:.* )?(?:{_LOCAL}|dist/\S+)"),
    Does("install-toolchain", "uv python install 3.12", "uv pdm", "python (?:install|pin)"),
    Does("install-toolchain", "python -m ensurepip", "ensurepip"),
    Does("install-published", "pip install widget", f"pip pipx pipenv {_CONDA}", r"(?:-\S+ )*(?:install|inject)"),
    Does("install-published", "uv add widget", f"uv {_PROJECTS}", "(?:pip|tool|global) install|(?:self )?add"),
    pinned("environment", "python -m venv .venv", "venv virtualenv"),
    pinned("environment", "uv venv", "uv", "venv"),
    Does("environment", "conda create -n widget", _CONDA, "create"),
    Does("environment", "poetry env use 3.12", "poetry pdm", "env use|venv create|use"),
    Does("environment", "mkvirtualenv widget", "mkvirtualenv", also="activate"),
    pinned("activate", "source .venv/bin/activate", "source .", r"\S*bin/activate"),
    Does("activate", "source activate widget", "source .", r"\S*activate\S*"),
    Does("activate", "conda activate widget", f"{_CONDA} {_PROJECTS} hatch", "(?:env )?activate|shell"),
    Does("activate", "workon widget", "workon deactivate"),
    pinned("test", "pytest -q", "pytest py.test unittest doctest nosetests"),
    pinned("test", "coverage run -m pytest", "coverage", "run|report"),
    pinned("test", "python manage.py test", "python", r"(?:\S*/)?(?:setup|manage)\.py test"),
    Does("test", "hatch test", "hatch rye django-admin manage.py", "test"),
    Does("test", "coverage html", "coverage behave nose2 trial"),
    pinned("format", "ruff format", "ruff", "format"),
    pinned("format", "black .", "black isort"),
    Does("format", "rye fmt", "hatch rye", "fmt"),
    pinned("lint", "mypy", "mypy pyright ty flake8 pylint ruff bandit codespell"),
    pinned("lint", "poetry check", _PROJECTS, r"check(?: [-.].*)?$"),
    pinned("lint", "uv lock --check", "uv", "lock --check"),
    pinned("lint", "python manage.py check", "python", r"(?:\S*/)?(?:setup|manage)\.py check"),
    Does("lint", "twine check dist/*", "twine rye manage.py", "check|lint"),
    Does("lint", "pycodestyle .", "pycodestyle pydocstyle pyflakes basedpyright pyre"),
    pinned("build", "python -m build", "build"),
    pinned("build", "uv build", "uv maturin", "build"),
    pinned("build", "poetry build", _PROJECTS, r"build(?: [-.].*)?$"),
    pinned("build", "python setup.py build_ext", "python", r"(?:\S*/)?(?:setup|manage)\.py build\w*"),
    Does("build", "hatch build", "hatch flit", "build"),
    Does("build", "python setup.py sdist", "python", rf"setup\.py [sb]dist\w*|{_MANAGE} (?:collectstatic|compile\w+)"),
    Does("build", "./manage.py collectstatic", "manage.py", r"collectstatic|compile\w+"),
    Does(
        "account",
        "./manage.py createsuperuser",
        "python manage.py django-admin",
        "... createsuperuser(?!.* --no-?input)",
    ),
    Does("migrate", "python manage.py migrate", "python", f"{_MANAGE} (?:migrate|loaddata|createcachetable)"),
    Does("migrate", "alembic upgrade head", "alembic flask django-admin manage.py", "(?:db )?upgrade|migrate|loaddata"),
    pinned("docs", "sphinx-build docs out", "sphinx-build"),
    pinned("docs", "mkdocs build", "mkdocs", "build"),
    pinned("serve", "uvicorn app:app", "uvicorn gunicorn hypercorn daphne granian waitress-serve http.server voila"),
    pinned("serve", "tensorboard", "SimpleHTTPServer sphinx-autobuild tensorboard jupyter-lab jupyter-notebook"),
    pinned("serve", "flask run", "flask streamlit fastapi litestar chainlit quart reflex", "... run|dev"),
    pinned("serve", "jupyter lab", "jupyter", "lab(?! build)|notebook|server"),
    pinned("serve", "python manage.py runserver", "python", rf"{_MANAGE} runserver\S*"),
    pinned("watch", "celery -A app worker", "celery", "... worker|beat|flower"),
    pinned("watch", "ptw", "ptw pytest-watch"),
    Does(
        "publish", "twine upload dist/*", f"twine uv hatch flit maturin mkdocs {_PROJECTS}", "upload|publish|gh-deploy"
    ),
    pinned("scaffold", "cookiecutter gh:a/b", "cookiecutter copier"),
    Does("scaffold", "uv init demo", f"uv hatch {_PROJECTS}", "init|new"),
    Does("configure", "uv lock", f"uv {_PROJECTS}", "lock|config|export|update"),
    Does("clean", "pip uninstall widget", "pip pipx", "uninstall"),
    Does("inspect", "pip list", "pip", "list|show|freeze|check"),
    Does("install", "tox -e dev", "tox nox", r"(?:r |run )?-[es] ?dev(?:env)?$|devenv|.* --devenv"),
    pinned(BY_ITS_NAME, "tox -e lint", "tox nox"),
    pinned(BY_ITS_NAME, "invoke test", "invoke poe pdm hatch pixi", USUAL_TASK),
)

STANDINGS = (
    safe("pytest -q", "pytest py.test unittest doctest compileall json.tool tox nox coverage mypy pyright flake8"),
    safe("pylint src", "pylint pycodestyle pydocstyle bandit codespell sphinx-build build"),
    safe("ruff check .", "ruff twine poetry uv mkdocs", "check|lint|build"),
    safe("pip list", "pip", "list|show|freeze|check"),
    safe("black --check .", "black isort autopep8 yapf ruff", argument=ONLY_CHECKS),
    changes("virtualenv env", "venv virtualenv"),
    installs("pip install .", "pip pipx", "install|download|wheel|upgrade|inject"),
    installs("poetry install", f"uv {_PROJECTS} {_CONDA}", FETCHING),
    resolves("tox", "uvx tox nox hatch pip-sync pip-compile build"),
    resolves("uv run pytest", "uv pipx pixi", "run|tool run|build|venv|exec"),
)

ERRORS = (
    Says("incomplete-toolchain", "find valid pkg-config name", "Can not find valid pkg-config name.", "libmariadb-dev"),
    Says(
        "incomplete-toolchain", "pg_config executable not found", "Error: pg_config executable not found", "libpq-dev"
    ),
    Says(
        "unreachable",
        "Temporary failure in name resolution",
        "<urlopen error [Errno -3] Temporary failure in name resolution>",
    ),
    Says(
        "unreachable",
        "Name or service not known|NameResolutionError",
        "socket.gaierror: [Errno -2] Name or service not known",
    ),
    Says(
        "unreachable",
        "No address associated with hostname",
        "socket.gaierror: [Errno -5] No address associated with hostname",
    ),
    Says("not-fetched", "Failed to establish a new connection", "Failed to establish a new connection: [Errno 111]"),
    Says(
        "spawned-program",
        r"FileNotFoundError: .*: '([\w+.-]+)'",
        "FileNotFoundError: [Errno 2] No such file or directory: 'dot'",
    ),
    Says(
        "wrong-version",
        "requires a different Python",
        "ERROR: Package 'x' requires a different Python: 3.11.2 not in '>=3.13'",
        "Python",
    ),
    Says(
        "wrong-version",
        "No interpreter found for Python|InterpreterNotFound",
        "error: No interpreter found for Python >=3.14",
        "Python",
    ),
    Says(
        "wrong-version",
        r"could not find python interpreter|Python interpreter \S+ not found",
        "could not find python interpreter",
        "Python",
    ),
    Says(
        "wrong-version",
        r"Python version \S+ is not supported by the project",
        "Python version 3.9 is not supported by the project",
        "Python",
    ),
    Says(
        "wrong-version",
        "Required (?:uv )?version `[^`]+` does not match",
        "error: Required uv version `>=9` does not match the running one",
        "uv",
    ),
    Says("wrong-version", "no such option: --group", "no such option: --group", "pip"),
    Says(
        "wrong-version",
        r"lock file is not compatible with|requires Poetry \S+, but",
        "This project requires Poetry >=2, but you",
        "Poetry",
    ),
    Says("system-python", "ensurepip is not|externally-managed-environment", "error: externally-managed-environment"),
    Says("newer-code", r"^(?:E +)?(?:Syntax|Import|Attribute|Name|Type)Error\b", "NameError: name 'A'", "python"),
    Says(
        "newer-code",
        r"No module named '(?:tomllib|annotationlib|compression|string\.templatelib|concurrent\.interpreters)'",
        "ModuleNotFoundError: No module named 'compression'",
        "python",
    ),
    Says("syntax-error", "^SyntaxError: ", "SyntaxError: Missing parentheses in call to 'print'."),
    Says(
        "denied",
        r"(?i:permission denied|read-only file system)[:,] (?:\w+ )?'([^']+)'",
        "PermissionError: [Errno 13] Permission denied: '/usr/local/lib'",
    ),
    Says("unset-key", "KeyError: '([A-Z][A-Z0-9_]+)'", "KeyError: 'DATABASE_URL'"),
    Says(
        "missing-extra",
        "(?:Extra|Group) `([^`]+)` is not defined",
        "error: Extra `dev` is not defined in the project's table",
    ),
    Says(
        "missing-extra",
        r"Extra \[([^\]]+)\] is not specified|group '([^']+)' not found",
        "Extra [dev] is not specified.",
    ),
    Says(
        "missing-name",
        "provided environments not found in configuration file:()|unknown environment '([^']+)'",
        "unknown environment 'x'",
        "environment",
    ),
    Says("missing-name", r"Sessions not found: ([\w.-]+)", "nox > Sessions not found: docs", "environment"),
    Says("missing-name", r"^ERROR: not found: \S*::(\w+)", "ERROR: not found: /w/tests/test_a.py::test_gone", "test"),
    Says("missing-test", r"has no attribute '(\w+)'", "AttributeError: module 'a' has no attribute 'B'"),
    Says(
        "missing-manifest",
        r"Directory '([^'\[]+)\S*' is not installable",
        "ERROR: Directory '.' is not installable.",
        "pyproject.toml",
    ),
    Says(
        "missing-manifest",
        r"does not appear to be a Python project|(?:No|find a) `?pyproject\.toml",
        "error: No `pyproject.toml` found",
        "pyproject.toml",
    ),
    Says(
        "missing-package",
        r"No matching distribution found for (\S+)",
        "ERROR: No matching distribution found for widgit",
    ),
    Says(
        "missing-package",
        r"Because (\S+) was not found in the package registry",
        "Because x was not found in the package registry",
    ),
    Says("missing-python-module", r"No module named '?([\w.]+\w|\w)", "ModuleNotFoundError: No module named 'yaml'"),
    Says(
        "missing-path",
        r"(?:No such file or directory|no such file or directory)[:,] (?:\w+ )?'([^']+)'",
        "ERROR: Could not open requirements file: [Errno 2] No such file or directory: 'dev.txt'",
    ),
    Says(
        "missing-path",
        "can't open file '([^']+)'",
        "python3: can't open file '/w/run.py': [Errno 2] No such file or directory",
    ),
    Says(
        "missing-path",
        "Start directory is not importable: '([^']+)'",
        "ImportError: Start directory is not importable: 'test'",
    ),
    Says(
        "missing-path",
        r"""(?:[Pp]ath|[Ff]ile|[Dd]irectory) ['\"`]?([^\s'\"`:]+)['\"`]? does not exist""",
        "Error: Invalid value: Path 'a.txt' does not exist.",
    ),
    Says(
        "missing-path",
        r"^ERROR: (\S+) is not a valid editable requirement",
        "ERROR: ./sdk is not a valid editable requirement.",
    ),
    Says(
        "unknown-word",
        r"invalid (?:choice:|command) '([^']+)'|'([\w-]+)' is not a \w+ command",
        "error: invalid command 'test'",
    ),
    Says("no-tests", r"^=* ?\d+ deselected in [\d.]+s", "=== 3 deselected in 0.01s ==="),
    Says(
        "lint-findings",
        r"^\S+:\d+:(?:\d+:)? (?:[A-Z]{1,4}\d{2,4}\b|error:)",
        "app.py:1:1: F401 'os' imported but unused",
    ),
    Says(
        "wrong-arguments",
        "error: (?:the following (?:required )?arguments|argument )",
        "x: error: the following arguments are required",
    ),
    Says(
        "wrong-arguments",
        "^Error: (?:Missing (?:argument|option)|Invalid value|Got unexpected)",
        "Error: Missing argument 'NAME'.",
    ),
    Says("traceback", r"^\s*Traceback \(most recent call last", "Traceback (most recent call last):"),
    Says(
        "relative-import",
        "attempted relative import with no known",
        "ImportError: attempted relative import with no known parent",
    ),
    Says(
        "needs-a-person", r"_curses\.error: (?:\w+\(\) returned ERR|setupterm)", "_curses.error: cbreak() returned ERR"
    ),
    Says("module-as-a-file", r"instead of '(\S+)' as the module name", "Try 'a' instead of 'a.py' as the module name"),
    Says("needs-a-person", "Inappropriate ioctl for device", "OSError: [Errno 25] Inappropriate ioctl for device"),
    Says(
        "stale-lock",
        r"changed significantly since poetry\.lock",
        "pyproject.toml changed significantly since poetry.lock was",
    ),
    Says("too-slow", "Failed: Timeout|DeadlineExceeded|too_slow|TimeoutExpired", "E   Failed: Timeout >5.0s"),
)


def _distribution(path: str) -> list[tuple[str, str]]:
    name, _, version = path.rpartition("/")[2].removesuffix(".dist-info").partition("-")
    return [(name.lower().replace("_", "-"), version)]


_VIRTUALENVS = "* .tox/* .nox/* .cache/pypoetry/virtualenvs/* .local/share/*/* .local/share/hatch/env/virtual/*/*/*"
_DISTRIBUTIONS = " ".join(f"{place}/lib/python*/site-packages/*.dist-info" for place in _VIRTUALENVS.split())
INSTALLED = (InstallRecord(_DISTRIBUTIONS, _distribution, by_path=True),)

PYTHON = Ecosystem(
    "python",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="python py pypy pip venv ensurepip unittest doctest http.server",
    interpreters="python",
    endings="py",
    managers=f"easy_install pip pipx uv uvx hatch flit pip-sync {_PROJECTS} {_CONDA}",
    default_files={"nox": "noxfile.py", "invoke": "tasks.py", "doit": "dodo.py", "flask run": "app.py"},
    task_runners="tox nox invoke inv poe pdm hatch pixi",
    fetching="uvx pipx",
    syncing="uv hatch pixi",
    run_with={name: f"{name} run" for name in ("uv", "poetry", "pdm", "pipenv", "pixi", "rye")},
    valued="-r --requirement -c --constraint --channel -i --index-url --extra-index-url -f --find-links --group -G "
    "-n --name -p --python --extra --with --from -t --target -E --extras --only --without",
    narrowing=r"-k\S*|\S+::\S+|\S*test\S*\.py|\w+(?:\.\w+){2,}|--lf|--last-failed",
    global_options={
        "uv": "--directory --project --cache-dir --config-file --color --python -p",
        "poetry": "-C --directory -P --project",
    },
    how_to_get={
        "black cram flake8 hatch mkdocs mypy nox pdm pipenv poetry pylint ruff tox twine uv": "`pipx install {}`",
        "pytest coverage virtualenv": "`pip install {}`",
        "py.test": "`pip install pytest`",
        "uvx": "`pipx install uv`",
        "pipx": "`apt install pipx`",
        "sphinx-build": "`pipx install sphinx`",
        "conda mamba": "Miniforge, from conda-forge.org",
    },
    well_known="alembic bandit black celery codespell conda coverage daphne deactivate django-admin easy_install "
    "fastapi flake8 flask flit gunicorn hatch hypercorn inv invoke ipython isort jupyter jupyter-lab "
    "jupyter-notebook mamba maturin micromamba mkdocs mkvirtualenv mypy nosetests nox pdm pip pipenv pipx "
    "pixi poetry py py.test pyinstaller pylint pypy pyre pyright pytest python ruff rye source "
    "sphinx-autobuild sphinx-build streamlit tox twine ty uv uvicorn uvx venv virtualenv workon",
)
