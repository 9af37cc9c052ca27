"""A script that makes a run's private virtualenv. It runs in the sandbox, on whichever Python 3 is on PATH.

`python -m venv` takes seconds, nearly all of them to start pip and compile it. Unpacking the same wheels takes a
fraction of one.
"""

import glob
import os
import sys
import sysconfig
import venv
import zipfile

_LAUNCHER = "#!{}\nimport sys\nfrom pip._internal.cli.main import main\nsys.exit(main())\n"
# Docs often say `pip install --user`. This makes the run's own home count, though no host packages do.
_USER_SITE = "import site; site.ENABLE_USER_SITE = True; site.addsitedir(site.getusersitepackages())\n"


def create(folder: str) -> None:
    venv.EnvBuilder(symlinks=True).create(folder)
    packages = glob.glob(os.path.join(glob.escape(folder), "lib", "*", "site-packages"))[0]
    for name in ("pip", "setuptools") if sys.version_info < (3, 12) else ("pip",):
        for wheel in _wheels(name)[-1:]:
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(packages)
    if os.path.isdir(os.path.join(packages, "pip")):
        for name in ("pip", "pip3", f"pip3.{sys.version_info[1]}"):
            _write(os.path.join(folder, "bin", name), _LAUNCHER.format(os.path.join(folder, "bin", "python")), 0o755)
    _write(os.path.join(packages, "user-site.pth"), _USER_SITE, 0o644)
    with open(os.path.join(folder, "pyvenv.cfg")) as file:
        # Python reads this spelling too, but pip refuses `--user` only for the one in lower case.
        settings = file.read().replace("site-packages = false", "site-packages = False")
    _write(os.path.join(folder, "pyvenv.cfg"), settings, 0o644)


def _wheels(name: str) -> "list[str]":
    """Python's own, or where a distribution keeps them instead."""
    bundled = os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")
    for folder in (bundled, sysconfig.get_config_var("WHEEL_PKG_DIR"), "/usr/share/python-wheels"):
        wheels = sorted(glob.glob(os.path.join(glob.escape(folder), name + "-*.whl"))) if folder else []
        if wheels:
            return wheels
    return []


def _write(path: str, text: str, mode: int) -> None:
    with open(path, "w") as file:
        file.write(text)
    os.chmod(path, mode)


if __name__ == "__main__":
    create(sys.argv[1])
