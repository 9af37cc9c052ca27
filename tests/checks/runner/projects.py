"""A small project for each template, and a picture of a folder to compare before and after."""

import json
import os


def package(*scripts):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true")})


PROJECTS = {
    "node-pnpm": {"package.json": package("lint", "test"), "pnpm-lock.yaml": ""},
    "node-yarn": {"package.json": package("lint", "test"), "yarn.lock": ""},
    "node-npm": {"package.json": package("lint", "test"), "package-lock.json": "{}"},
    "python": {"pyproject.toml": "[tool.ruff]\n[tool.pytest.ini_options]\n"},
    "rust": {"Cargo.toml": "[package]\n"},
    "go": {"go.mod": "module widget\n"},
}


def picture(folder):
    return {path: (os.lstat(path).st_mode, path.read_bytes() if path.is_file() else None) for path in folder.rglob("*")}
