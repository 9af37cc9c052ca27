import pytest

from dashboard.accounts import first_admin, links, oidc, people
from dashboard.accounts.actors import OPERATOR, Actor
from dashboard.accounts.models import User
from dashboard.errors import Refused
from tests.support.dashboard import person
from tests.support.site import PASSWORD
from tests.support.together import together

pytestmark = pytest.mark.django_db(transaction=True)
VISITOR = Actor(None, "web")


def refusals(answers):
    return sum(isinstance(answer, Refused) for answer in answers)


def test_two_admins_who_remove_each_other_at_once_leave_one():
    one, other = person("admin", "one"), person("admin", "other")
    for _ in range(5):
        User.objects.update(role="admin", is_active=True)
        answers = together(
            lambda: people.change_role(one, other.user, "viewer"), lambda: people.deactivate(other, one.user)
        )
        assert refusals(answers) == 1
        assert User.objects.filter(role="admin", is_active=True).count() == 1


def test_the_first_admin_link_admits_one_of_several_at_once():
    secret = first_admin.first_admin_link().split("/")[-2]
    calls = [lambda name=name: first_admin.create_first_admin(VISITOR, secret, name, PASSWORD) for name in "abcd"]
    assert refusals(together(*calls)) == 3
    assert User.objects.count() == 1


def test_an_invitation_admits_one_of_several_at_once():
    secret = links.invite(OPERATOR, "approver").url.split("/")[-2]
    calls = [lambda name=name: links.accept_invitation(VISITOR, secret, name, PASSWORD) for name in "abcd"]
    assert refusals(together(*calls)) == 3
    assert User.objects.count() == 1


def test_a_new_person_who_signs_on_twice_at_once_gets_one_account():
    claims = {"iss": "https://id.example", "sub": "1", "preferred_username": "new"}
    assert set(together(*[lambda: oidc.person_for(VISITOR, claims)] * 3)) == {User.objects.get()}
