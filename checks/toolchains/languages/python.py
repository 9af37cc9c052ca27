"""Python and its package managers, task runners and linters."""

from checks.toolchains.equipment import Equipment, Folders
from checks.toolchains.tool import Installed, Tool


def _equip(python: Installed, folders: Folders) -> Equipment:
    """Each manager is told to use this Python, and not to download one or take the one that it runs on."""
    return Equipment(
        variables={
            "UV_PYTHON_DOWNLOADS": "never",
            "UV_LINK_MODE": "copy",  # It would warn that the home and the checkout are on different mounts.
            "PIPX_DEFAULT_PYTHON": python.program("python"),
            "HATCH_PYTHON": python.program("python"),
            "POETRY_VIRTUALENVS_PREFER_ACTIVE_PYTHON": "true",
            "PDM_CHECK_UPDATE": "false",
            "TOX_SKIP_MISSING_INTERPRETERS": "true",  # A reader has one Python, and not all that CI has.
        }
    )


TOOLS = (
    Tool(
        "python",
        ("python", "python3", "pip", "pip3"),
        ("python",),
        bundled=("pip", "pip3"),
        settled=("3.13", "3.12", "3.11", "3.14"),
        leaves_out=("ld_impl_*",),  # This linker doesn't find the system's libraries.
        equip=_equip,
    ),
    Tool("uv", ("uv", "uvx"), ("uv",), needs=("python",)),
    Tool("poetry", ("poetry",), ("poetry",), needs=("python",)),
    Tool("pdm", ("pdm",), ("pdm",), needs=("python",)),
    Tool("hatch", ("hatch",), ("hatch",), needs=("python",)),
    Tool("pipx", ("pipx",), ("pipx",), needs=("python",)),
    Tool("pipenv", ("pipenv",), ("pipenv",), needs=("python",)),
    Tool("virtualenv", ("virtualenv",), ("virtualenv",), needs=("python",), shares_python=True),
    Tool("tox", ("tox",), ("tox",), needs=("python",), shares_python=True),
    Tool("nox", ("nox",), ("nox",), needs=("python",), shares_python=True),
    Tool("pre-commit", ("pre-commit",), ("pre-commit",), needs=("python",), shares_python=True),
    Tool("flake8", ("flake8",), ("flake8",), needs=("python",), shares_python=True),
    Tool("black", ("black",), ("black",), needs=("python",), shares_python=True),
    Tool("ruff", ("ruff",), ("ruff",)),
)
