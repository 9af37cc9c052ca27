"""A worker's own cache of a repository: a bare clone of its default branch, and each planned commit pinned by a ref."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator

from checks.config import limits
from checks.config.home import private_folder
from checks.errors import CountersignError
from checks.surface.git import MIRRORS, ask, git
from dashboard.repos.addresses import parse_address
from dashboard.repos.fetch_errors import DISK_FULL
from dashboard.repos.models import Repository
from dashboard.repos.remotes import Listing, NoSuchBranch, NoSuchRef, Remote
from dashboard.repos.turns import turn_at
from dashboard.storage import disk_is_full

_MAX_PACKS = 50
_FETCHED = "refs/fetched/head"  # One name for every branch, so that `a` never stands in the way of a later `a/b`.
_PINS = "refs/planned"
# Left to itself, git never moves or drops a tag that it has, and `git describe` would differ from a fresh clone's.
_TAGS = "+refs/tags/*:refs/tags/*"
Watch = Callable[[], None]


class Mirror:
    """`watch` is called while git works, and ends the work by raising. With `gives_way`, so may `HostIsBusy`."""

    def __init__(self, repository: Repository, watch: Watch = lambda: None, *, gives_way: bool = False) -> None:
        self.repository = repository
        self.path = private_folder(MIRRORS) / _folder_name(repository.url)
        self._remote = Remote(repository, self.path)
        self._watch, self._gives_way = watch, gives_way

    def fetch(self, branch: str) -> tuple[str, str]:
        """Fetch a branch, or for "" the default one. Returns its name and its commit."""
        with self._fetching() as watch:
            if not (branch and self._fetch_as_before(f"refs/heads/{branch}", watch)):
                listing = self._survey(watch)
                branch = branch or listing.default
                if branch not in listing.branches:
                    raise NoSuchBranch(branch, listing)
                self._fetch(f"refs/heads/{branch}", listing.default, watch)
            commit = git(self.path, "rev-parse", "--verify", f"{_FETCHED}^{{commit}}").decode().strip()
            git(self.path, "update-ref", f"{_PINS}/{commit}", commit)
            return branch, commit

    def obtain(self, commit: str, branch: str, ref: str = "") -> None:
        """Make sure that a planned commit is here. It is looked for at `ref`, or else on `branch`, and then by name."""
        with self.steady():
            if self._has(f"{_PINS}/{commit}"):
                return
        with self._fetching() as watch:
            source = ref or f"refs/heads/{branch}"
            if not self._has(commit):
                self._fetch_as_before(source, watch)
            if not self._has(commit):
                default = self._survey(watch).default
                for wanted in (source, commit):  # The branch may be gone, and the commit still be there.
                    with contextlib.suppress(NoSuchRef):
                        self._fetch(wanted, default, watch)
            if not self._has(commit):
                raise CountersignError(f"Commit {commit[:10]} is no longer in the repository. Request a new run.")
            git(self.path, "update-ref", f"{_PINS}/{commit}", commit)

    def leads_to(self, commit: str, earlier: str) -> bool:
        """Whether `earlier` is that commit, or in its history."""
        return bool(earlier) and ask(self.path, "merge-base", "--end-of-options", commit, earlier) == earlier

    @contextlib.contextmanager
    def steady(self) -> Iterator[None]:
        """Fetches go on, but nothing is repacked: that would take objects away from under a copy of them."""
        with open(self.path.with_suffix(".packs"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)
            yield

    def keep_only(self, is_needed: Callable[[str], bool]) -> None:
        """Unpin each other commit, and delete what no branch or tag leads to. A mirror in use is left for later."""
        pins = [pin.name for pin in self.path.glob(f"{_PINS}/*") if not pin.suffix]
        if not pins:
            return
        with self._if_free(".lock") as idle, self._if_free(".packs") as unread:
            if not (idle and unread and (spent := [commit for commit in pins if not is_needed(commit)])):
                return
            git(self.path, "update-ref", "--stdin", stdin=_lines(f"delete {_PINS}/{commit}" for commit in spent))
            if git(self.path, "rev-list", "-1", "--stdin", "--not", "--all", stdin=_lines(spent)):
                self._repack()

    def _has(self, revision: str) -> bool:
        name = f"{revision}^{{commit}}"
        return bool(ask(self.path, "rev-parse", "--verify", "--quiet", "--end-of-options", name))

    def _fetch_as_before(self, source: str, watch: Watch) -> bool:
        """Whether it could be fetched without listing the host's refs, of which there may be 100,000."""
        if default := ask(self.path, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "HEAD"):
            with contextlib.suppress(NoSuchRef):
                self._fetch(source, default.removeprefix("refs/heads/"), watch)
                return True
        return False

    def _survey(self, watch: Watch) -> Listing:
        """Ask the host what it has, and take on its kind of hash and its default branch."""
        listing = self._remote.listing(watch)
        if listing.branches and ask(self.path, "rev-parse", "--show-object-format") != listing.object_format:
            shutil.rmtree(self.path)
            self._create(listing.object_format)
        head = f"refs/heads/{listing.default}"
        if listing.default and ask(self.path, "symbolic-ref", "HEAD") != head:
            git(self.path, "update-ref", "-d", "HEAD")
            git(self.path, "symbolic-ref", "HEAD", head)
        return listing

    def _fetch(self, source: str, default: str, watch: Watch) -> None:
        packs = self.path / "objects" / "pack"
        before = set(packs.iterdir())

        def is_too_big() -> bool:
            with contextlib.suppress(FileNotFoundError):  # Git renames a pack when it is whole.
                return sum(pack.stat().st_size for pack in set(packs.iterdir()) - before) > limits.FETCH_BYTES.value
            return False

        def check() -> None:
            watch()
            if is_too_big():
                raise too_big

        too_big = CountersignError(f"The fetch was stopped: it is over the limit of {limits.FETCH_BYTES}.")
        refspecs = [f"+{source}:{_FETCHED}", _TAGS]
        if default:
            refspecs.append(f"+refs/heads/{default}:refs/heads/{default}")
        try:
            self._remote.fetch(refspecs, check)
        finally:
            for unfinished in packs.glob("tmp_*"):
                unfinished.unlink()
            if is_too_big():  # A pack that became whole first. Refs may name its objects, and this is only a cache.
                shutil.rmtree(self.path)
                raise too_big
        if len(list(packs.glob("*.pack"))) > _MAX_PACKS:
            with self._if_free(".packs") as unread:
                if unread:  # Otherwise a later fetch does it.
                    self._repack()

    def _repack(self) -> None:
        git(self.path, "repack", "-adnq", timeout=limits.FETCH_SECONDS.value, watch=self._watch)

    def _create(self, object_format: str) -> None:
        init = ("init", "--quiet", "--bare", "--template=", f"--object-format={object_format}", "--", self.path.name)
        git(self.path.parent, *init, env={"GIT_DEFAULT_REF_FORMAT": "files"})

    @contextlib.contextmanager
    def _fetching(self) -> Iterator[Watch]:
        """One fetch at a time. Yields what to call while git works."""
        self._watch()
        if disk_is_full():
            raise CountersignError(DISK_FULL)
        turn = turn_at(parse_address(self.repository.url)) if self._gives_way else contextlib.nullcontext(lambda: None)
        with turn as give_way_if_due, open(self.path.with_suffix(".lock"), "w") as lock:

            def watch() -> None:
                self._watch()
                give_way_if_due()

            while not _try_lock(lock.fileno()):
                watch()
                time.sleep(0.2)
            if not (self.path / "objects" / "pack").is_dir():
                self._create("sha1")
            # A git that was killed leaves these behind, and no other is at work while we hold the lock.
            for stale in (*self.path.glob("*.lock"), *self.path.glob("refs/**/*.lock")):
                stale.unlink()
            yield watch

    @contextlib.contextmanager
    def _if_free(self, suffix: str) -> Iterator[bool]:
        with open(self.path.with_suffix(suffix), "w") as lock:
            yield _try_lock(lock.fileno())


def remove_unused_mirrors() -> None:
    """Delete this machine's copies of repositories that are no longer registered."""
    found = list(private_folder(MIRRORS).glob("*.git"))
    wanted = {_folder_name(url) for url in Repository.objects.values_list("url", flat=True)}
    for path in found:
        if path.name not in wanted:
            shutil.rmtree(path, ignore_errors=True)
            for suffix in (".lock", ".packs"):
                path.with_suffix(suffix).unlink(missing_ok=True)


def _folder_name(url: str) -> str:
    return f"{hashlib.sha256(os.fsencode(url)).hexdigest()[:24]}.git"


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
