import pytest

from tests.support.repositories import readme
from tests.support.site import Site


@pytest.fixture
def small(tmp_path):
    """A site with no settings but a short patience, and an admin. No part of it is started yet."""
    with Site(tmp_path, COUNTERSIGN_LOST_SECONDS="6") as site:
        site.add_user()
        yield site


@pytest.fixture
def large(tmp_path, postgres_url, redis_url):
    """The same on PostgreSQL and Redis."""
    urls = {"COUNTERSIGN_DATABASE_URL": postgres_url, "COUNTERSIGN_REDIS_URL": redis_url}
    with Site(tmp_path, COUNTERSIGN_LOST_SECONDS="15", **urls) as site:
        site.add_user()
        yield site


@pytest.fixture
def declaring(make_repo):
    return lambda *commands: make_repo({"README.md": readme(*commands)})
