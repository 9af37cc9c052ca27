"""Git hosts as they really behave, and the URLs that a repository names itself."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest

from checks.errors import CountersignError
from checks.execution.clones import Extras
from checks.execution.workspaces import checkout_of_commit
from dashboard.repos import turns
from dashboard.repos.configuring import change_policy
from dashboard.repos.credentials import set_host_credential, set_repository_credential
from dashboard.repos.git_access import git_access
from dashboard.repos.mirrors import Mirror
from dashboard.repos.registering import register
from dashboard.repos.remotes import NoSuchBranch
from dashboard.runs import deciding, planning, tasks
from dashboard.runs.models import Plan
from dashboard.tidying import tidy
from tests.dashboard.integrations.servers import self_signed
from tests.support.dashboard import person, planned, read, registered
from tests.support.git_servers import http_git_server
from tests.support.needs import need_program
from tests.support.repositories import Repository, readme
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db
TOKEN = "decoy-token"


@pytest.fixture(autouse=True)
def direct(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def mirror_of(url):
    return Mirror(register(person("admin"), str(url)))


def allow_only(*addresses):
    hosts = [address.partition("://")[2] for address in addresses]
    change_policy(person("admin"), allowed_hosts=hosts, allow_unconfined=False)


def files_in_a_workspace(mirror, **wanted):
    branch, commit = mirror.fetch("")
    extras = Extras(partial(git_access, mirror.repository), **wanted)
    with checkout_of_commit(mirror.path, commit, "w", origin=mirror.repository.url, branch=branch, extras=extras) as at:
        return {str(path.relative_to(at.root)): path.read_text() for path in at.root.rglob("*.txt")}


def created(root, files):
    repository = Repository.create(root)
    repository.commit(files)
    return repository


def add_submodule(source, library, url):
    source.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    source.git("config", "-f", ".gitmodules", "submodule.vendor.url", url)
    source.commit()


@pytest.mark.parametrize(("theirs", "ours"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_either_hash_works_under_git_3s_defaults(tmp_path, monkeypatch, theirs, ours):
    source = Repository(tmp_path)
    source.git("init", "-qb", "main", f"--object-format={theirs}")
    source.commit({"README.md": readme("echo one"), "a.txt": "a"})
    monkeypatch.setenv("GIT_DEFAULT_HASH", ours)
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'safe.bareRepository=explicit'")
    plan = planned(registered(source))
    assert (plan.error, plan.commit) == ("", source.git("rev-parse", "HEAD"))
    assert files_in_a_workspace(Mirror(plan.repository)) == {"a.txt": "a"}


def test_https_needs_a_trusted_certificate_which_inherited_settings_can_name(make_repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_SSL_CAINFO", raising=False)
    source = make_repo({"a.txt": "a"})
    with http_git_server(source.root.parent, TOKEN, self_signed(tmp_path / "git.pem")) as address:
        mirror = mirror_of(f"{address}/widget")
        set_repository_credential(person("admin"), mirror.repository, TOKEN)
        with pytest.raises(CountersignError, match="certificate is not trusted"):
            mirror.fetch("")
        for name, value in {"COUNT": "1", "KEY_0": "http.sslCAInfo", "VALUE_0": str(tmp_path / "git.pem")}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
        assert mirror.fetch("") == ("main", source.git("rev-parse", "HEAD"))


def test_a_redirect_to_dot_git_is_taken_though_only_some_hosts_are_allowed(tmp_path):
    source = created(tmp_path / "moved.git", {"a.txt": "a"})
    add_submodule(source, created(tmp_path / "moved-library.git", {"b.txt": "b"}), "../moved-library")
    with http_git_server(tmp_path) as address:
        allow_only(address)
        files = files_in_a_workspace(mirror_of(f"{address}/moved"), submodules=True)
    assert files == {"a.txt": "a", "vendor/b.txt": "b"}


def test_a_web_page_is_not_taken_for_an_empty_repository(tmp_path):
    Repository.create(tmp_path / "empty")
    with http_git_server(tmp_path) as address:
        with pytest.raises(CountersignError, match="answers with a web page"):
            mirror_of(f"{address}/page").fetch("")
        with pytest.raises(CountersignError, match="is empty"):
            mirror_of(f"{address}/empty").fetch("")


@pytest.mark.parametrize("what", ["submodules", "lfs"])
def test_a_url_that_the_repository_names_must_be_on_an_allowed_host(tmp_path, what):
    need_program("git-lfs")
    source, asked = created(tmp_path / "widget", {"a.txt": "a"}), []
    with http_git_server(tmp_path) as address, http_git_server(tmp_path, asked=asked) as other:
        add_submodule(source, created(tmp_path / "library", {}), f"{other}/library")
        source.commit({".lfsconfig": f"[lfs]\nurl = {other}/library.git/info/lfs\n"})
        allow_only(address)
        with pytest.raises(CountersignError, match="is not an allowed git host"):
            files_in_a_workspace(mirror_of(f"{address}/widget"), **{what: True})
    assert asked == []


def test_a_hosts_token_opens_a_submodule_only_if_everyone_here_may_read_it(tmp_path):
    source = created(tmp_path / "widget", {})
    add_submodule(source, created(tmp_path / "library", {"b.txt": "private"}), "../library")
    with http_git_server(tmp_path, TOKEN) as address:
        set_host_credential(person("admin"), address.removeprefix("http://"), "token", TOKEN)
        mirror = mirror_of(f"{address}/widget")
        with pytest.raises(CountersignError, match="submodules could not be fetched"):
            files_in_a_workspace(mirror, submodules=True)
        library = register(person("admin"), f"{address}/library.git")
        assert files_in_a_workspace(mirror, submodules=True) == {"vendor/b.txt": "private"}
        library.restricted = True
        library.save()
        with pytest.raises(CountersignError, match="submodules could not be fetched"):
            files_in_a_workspace(mirror, submodules=True)
        set_repository_credential(person("admin"), mirror.repository, TOKEN)
        assert files_in_a_workspace(mirror, submodules=True) == {"vendor/b.txt": "private"}


def test_a_submodules_lfs_files_are_fetched_too(tmp_path):
    need_program("git-lfs")
    source, library = created(tmp_path / "widget", {}), Repository.create(tmp_path / "library")
    library.git("lfs", "install", "--local")
    library.commit({".gitattributes": "*.txt filter=lfs -text\n", "model.txt": "weights"})
    add_submodule(source, library, library.root.as_uri())
    assert files_in_a_workspace(mirror_of(source.root), submodules=True, lfs=True) == {"vendor/model.txt": "weights"}


def test_origin_head_names_the_default_branch_and_follows_its_renaming(make_repo):
    source = make_repo({"a": "a"})
    source.git("branch", "topic")
    mirror = mirror_of(source.root)
    for default in ("main", "trunk"):
        source.git("branch", "-m", default)
        with checkout_of_commit(mirror.path, mirror.fetch("topic")[1], "w", branch="topic") as workspace:
            assert Repository(workspace.root).git("rev-parse", "--abbrev-ref", "origin/HEAD") == f"origin/{default}"
    with pytest.raises(NoSuchBranch) as missing:
        mirror.fetch("main")
    assert missing.value.default == "trunk"


def test_a_force_pushed_commit_is_in_no_workspace_and_leaves_the_mirror_with_its_plan(make_repo):
    source = make_repo({"README.md": readme("echo one")})
    mistake = source.commit({"big": os.urandom(1000)})
    plan = planned(registered(source))
    source.git("reset", "--hard", "HEAD~")
    mirror = Mirror(plan.repository)

    def holds_it(root):
        return mistake in Repository(root).git("cat-file", "--batch-all-objects", "--batch-check")

    with checkout_of_commit(mirror.path, mirror.fetch("main")[1], "w", branch="main") as workspace:
        assert not holds_it(workspace.root)
    tidy()
    assert holds_it(mirror.path)
    deciding.decline(person("approver"), plan)
    tidy()
    assert not holds_it(mirror.path)


def test_a_mirror_that_cannot_be_tidied_holds_up_no_other(make_repo, caplog):
    damaged, sound = (mirror_of(make_repo({name: ""}, name=name).root) for name in ("damaged", "sound"))
    locked, spent = (mirror.path / "refs" / "planned" / mirror.fetch("")[1] for mirror in (damaged, sound))
    locked.with_suffix(".lock").touch()  # As a git that was killed leaves it.
    tidy()
    assert (locked.exists(), spent.exists()) == (True, False)
    assert "could not be tidied" in caplog.text


def test_a_full_disk_is_not_blamed_on_the_url(make_repo, monkeypatch):
    mirror = mirror_of(make_repo().root)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4096))
    with pytest.raises(CountersignError, match="disk is full"):
        mirror.fetch("")


@pytest.mark.django_db(transaction=True)
def test_hung_hosts_keep_no_slot_and_each_has_only_its_share_of_fetches(make_repo, monkeypatch, settings):
    settings.SHORT_SLOTS = 1
    monkeypatch.setattr(turns, "SLOW_SECONDS", 0)
    request, threads = partial(planning.request_plan, person("member")), set(threading.enumerate())

    def at(host, name):
        return register(person("admin"), f"http://127.0.0.1:{host.getsockname()[1]}/{name}")

    with ExitStack() as hanging:
        for name in ("one", "two", "three"):
            host = hanging.enter_context(socket.create_server(("127.0.0.1", 0)))
            host.settimeout(60)
            hung = request(at(host, name))
            tasks.read_plan(hung.pk)  # It returns, so its slot is free, though its git still waits.
            hanging.enter_context(host.accept()[0])
            hanging.callback(host.close)
        for later in (request(hung.repository, "next"), request(at(host, "other"))):
            handed_back = read(later)
            assert (handed_back.state, handed_back.attempts, handed_back.heartbeat_at) == ("reading", 0, None)
        assert planned(registered(make_repo({"README.md": readme("echo one")}))).state == "waiting"
        assert Plan.objects.filter(state="reading", attempts=1).count() == 3
    wait_until(lambda: all(one.daemon or one in threads for one in threading.enumerate()), "the fetches to end")
    assert Plan.objects.filter(state="failed").count() == 3
    assert read(handed_back).state == "failed"


def test_git_dies_with_a_killed_worker(tmp_path):
    fetch = (
        "import sys, pathlib; from checks.repository.git import git; "
        "git(pathlib.Path(), 'ls-remote', sys.argv[1], env={'GIT_ALLOW_PROTOCOL': 'http'}, timeout=600, "
        "watch=lambda: print(flush=True))"
    )
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/widget"
        with subprocess.Popen([sys.executable, "-c", fetch, url], cwd=tmp_path, stdout=subprocess.PIPE) as worker:
            held = silent.accept()[0]
            worker.stdout.readline()
            worker.kill()
        with held:
            held.settimeout(60)
            wait_until(lambda: not held.recv(65536), "git to hang up")
