import pytest

from dashboard.audit.models import Event
from dashboard.errors import Conflict, Forbidden, Invalid
from dashboard.repos.configuring import change_policy, change_settings
from dashboard.repos.credentials import set_repository_credential
from dashboard.repos.models import Repository
from dashboard.repos.registering import register, remove
from dashboard.repos.variables import set_variable
from tests.support.dashboard import person

pytestmark = pytest.mark.django_db
URL = "https://example.com/acme/widget.git"


@pytest.fixture
def repository():
    return register(person("approver"), URL)


def test_whoever_registers_a_repository_owns_it(repository):
    assert (repository.name, [owner.username for owner in repository.owners.all()]) == ("widget", ["approver"])
    with pytest.raises(Conflict):
        register(person("admin"), URL)


@pytest.mark.parametrize(("role", "url"), [("member", URL), ("approver", "/srv/widget"), ("approver", "file:///srv/w")])
def test_registering_needs_an_approver_and_a_local_path_an_admin(role, url):
    with pytest.raises(Forbidden):
        register(person(role), url)


def test_an_admin_can_limit_the_git_hosts():
    change_policy(person("admin"), allowed_hosts=[" Example.org ", ""], allow_unconfined=False)
    with pytest.raises(Forbidden, match=r"example\.com is not an allowed"):
        register(person("admin"), URL)
    assert register(person("approver"), "git@example.org:acme/widget.git")


def test_a_change_is_recorded_with_before_and_after(repository):
    change_settings(person("admin"), repository, required_approvals=2, lfs=False, members=[person("viewer").user])
    details = Event.objects.get(action="repo.changed").body["details"]
    assert details == {
        "before": {"required_approvals": 1, "members": []},
        "after": {"required_approvals": 2, "members": ["viewer"]},
    }


def test_an_owner_changes_everyday_settings_but_not_the_rules_of_consent(repository):
    assert change_settings(person("approver"), repository, extra_docs=["./docs/a.md"]).extra_docs == ["docs/a.md"]
    with pytest.raises(Forbidden):
        change_settings(person("approver"), repository, members=[person("viewer").user])
    with pytest.raises(Forbidden):
        change_settings(person("approver", "not-an-owner"), repository, lfs=True)
    assert not repository.members.exists()


@pytest.mark.parametrize(
    "change", [{"required_approvals": 0}, {"branch": "a..b"}, {"extra_docs": ["../a.md"]}, {"worker_label": "a b"}]
)
def test_a_bad_setting_is_refused(repository, change):
    with pytest.raises(Invalid):
        change_settings(person("admin"), repository, **change)


def test_a_restricted_repository_shows_to_named_people_and_admins(repository):
    change_settings(person("admin"), repository, restricted=True, members=[person("viewer").user])
    roles = ("viewer", "member", "approver", "admin")
    assert [role for role in roles if Repository.objects.visible_to(person(role).user)] == ["viewer", "admin"]


def test_removing_a_repository_keeps_its_events_and_no_secret_is_among_them(repository):
    set_variable(person("approver"), repository, "API_KEY", "decoy-secret")
    set_repository_credential(person("approver"), repository, "decoy-secret")
    remove(person("admin"), repository)
    events = list(Event.objects.order_by("number"))
    assert [event.action for event in events] == ["repo.registered", "variable.set", "credential.set", "repo.removed"]
    assert not any("decoy-secret" in event.canonical for event in events)


def test_a_second_click_on_remove_records_no_second_removal(repository):
    remove(person("admin"), repository)
    with pytest.raises(Conflict, match="removed"):
        remove(person("admin"), repository)
    assert Event.objects.filter(action="repo.removed").count() == 1


@pytest.mark.parametrize("name", ["BASH_ENV", "LD_PRELOAD", "PATH", "1ST", "A=B"])
def test_a_variable_cannot_change_what_the_shell_runs(repository, name):
    with pytest.raises(Invalid):
        set_variable(person("admin"), repository, name, "value")


@pytest.mark.parametrize("url", ["git@example.com:Acme/widget", "ssh://git@example.com:2222/acme/./w%69dget.git/"])
def test_an_approver_cannot_register_a_repository_again_under_another_spelling(repository, url):
    with pytest.raises(Conflict):
        register(person("approver"), url)
    assert register(person("approver"), "https://example.com/other/widget.git")
