import pytest

from tests.support.dashboard import person
from tests.support.site import PASSWORD


@pytest.fixture
def sign_in(client, db):
    def as_role(role):
        user = person(role).user
        user.set_password(PASSWORD)
        user.save()
        client.force_login(user)
        return user

    return as_role
