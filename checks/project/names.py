"""The names of packages, programs and modules, and how one leads to another."""

import re

# Programs and modules whose package has another name.
_PACKAGES = {
    "_mocha": "mocha", "attr": "attrs", "babel": "babel-cli", "bs4": "beautifulsoup4", "cv2": "opencv-python",
    "django-admin": "django", "dotenv": "python-dotenv", "git": "gitpython", "jupyter": "jupyterlab", "jwt": "pyjwt",
    "ng": "angular-cli", "nosetests": "nose", "pil": "pillow", "pip-compile": "pip-tools", "pip-sync": "pip-tools",
    "pkg-resources": "setuptools", "playwright": "playwright-test", "py-test": "pytest", "run-p": "npm-run-all",
    "run-s": "npm-run-all", "sklearn": "scikit-learn", "sphinx-apidoc": "sphinx", "sphinx-build": "sphinx",
    "tsc": "typescript", "uglifyjs": "uglify-js", "vue-cli-service": "vue-cli-service", "xdist": "pytest-xdist",
    "autoreconf": "autoconf", "aclocal": "automake", "libtoolize": "libtool", "ninja": "ninja-build",
    "node": "nodejs", "npm": "nodejs", "go": "golang", "mvn": "maven", "rg": "ripgrep", "dot": "graphviz",
    "gcc": "build-essential", "cc": "build-essential", "g++": "build-essential", "make": "build-essential",
    "poe": "poethepoet", "inv": "invoke", "task": "go-task",
}  # fmt: skip


def normal(name: str) -> str:
    """`Foo_Bar` and `@foo/bar` as `foo-bar`."""
    return re.sub(r"[-_./@]+", "-", name).strip("-").lower()


def package_in(requirement: str) -> str:
    """The name in `pytest>=8`, `widget[test]`, `@types/node@20` or `example.com/x/cmd/tool@latest`."""
    match = re.match(r"\s*(@?[A-Za-z0-9][\w.+/-]*)", requirement)
    return match[1] if match else ""


def gives(package: str, name: str) -> bool:
    """Whether installing `package` would plausibly bring the program or module `name`."""
    wanted = normal(name)
    forms = {wanted, _PACKAGES.get(name) or _PACKAGES.get(wanted, wanted), f"{wanted}-cli", f"{wanted}-bin"}
    forms |= {f"python-{wanted}", f"python3-{wanted}", f"py{wanted}", f"{wanted}-binary"}
    return not forms.isdisjoint({normal(package), normal(re.sub(r"/v\d+$", "", package).rpartition("/")[2])})
