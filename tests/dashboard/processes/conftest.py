import shutil

import pytest

from tests.support.repositories import readme
from tests.support.site import Site


@pytest.fixture(scope="session")
def small_template(tmp_path_factory):
    """Migrating and adding an admin take seconds, so it is done once for each database, and copied."""
    site = Site(tmp_path_factory.mktemp("template"))
    site.add_user()
    return site


@pytest.fixture(scope="session")
def large_template(tmp_path_factory, postgres):
    site = Site(tmp_path_factory.mktemp("template"), COUNTERSIGN_DATABASE_URL=postgres.new_database())
    site.add_user()
    return site


@pytest.fixture
def small(tmp_path, small_template):
    """A site with no settings but a short patience, and an admin. No part of it is started yet."""
    with Site(tmp_path, COUNTERSIGN_LOST_SECONDS="6") as site:
        shutil.copytree(small_template.home, site.home)
        site.token = small_template.token
        yield site


@pytest.fixture
def large(tmp_path, postgres, redis_url, large_template):
    """The same on PostgreSQL and Redis."""
    database = postgres.new_database(like=large_template.env["COUNTERSIGN_DATABASE_URL"])
    urls = {"COUNTERSIGN_DATABASE_URL": database, "COUNTERSIGN_REDIS_URL": redis_url}
    with Site(tmp_path, COUNTERSIGN_LOST_SECONDS="15", **urls) as site:
        site.token = large_template.token
        yield site


@pytest.fixture
def declaring(make_repo):
    return lambda *commands: make_repo({"README.md": readme(*commands)})
