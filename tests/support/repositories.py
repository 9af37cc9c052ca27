"""Real git repositories for tests."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Repository:
    root: Path

    @classmethod
    def create(cls, root, origin=None):
        root.mkdir(parents=True)
        repository = cls(root)
        repository.git("init", "-qb", "main")
        if origin:
            repository.git("remote", "add", "origin", origin)
        return repository

    def git(self, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = subprocess.run(["git", *identity, "-C", self.root, *args], check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def write(self, files):
        """Text or bytes by path. None deletes a file, and a shebang makes it executable."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            data = content.encode() if isinstance(content, str) else content
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            if data.startswith(b"#!"):
                path.chmod(0o755)

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", message, "--allow-empty")
        return self.git("rev-parse", "HEAD")


def readme(*commands, heading="Testing"):
    """A README that declares `commands`, a block each. One-line commands stand on lines 6, 10, 14 and so on."""
    return f"# Widget\n\n## {heading}\n\n" + "".join(f"```bash\n{command}\n```\n\n" for command in commands)
