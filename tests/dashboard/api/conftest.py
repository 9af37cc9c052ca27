import json
from types import SimpleNamespace

import pytest
from django.test import Client

from dashboard.accounts import links, tokens
from dashboard.accounts.actors import OPERATOR
from dashboard.audit.verifying import verify_trail
from dashboard.preflights.requesting import request_preflight
from dashboard.repos import credentials, variables
from dashboard.runs import ending, standing
from tests.dashboard.integrations.scenes import automate
from tests.dashboard.trends.histories import History
from tests.support.dashboard import approved, person, planned, registered

README = """# Widget

## Testing

```sh
echo one
sudo true
sh -c 'echo broken >&2; exit 3'
```
"""


class Caller:
    """A program with a token. Like any program, it has no CSRF token."""

    def __init__(self, role, name=None, scopes=None):
        self.user = person(role, name).user
        self.token, self.secret = tokens.create_token(OPERATOR, self.user, "test", scopes)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def send(self, method, path, body=None):
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{path}", data, "application/json")

    def __call__(self, method, path, body=None, expect=200):
        response = self.send(method, path, body)
        assert response.status_code == expect, response.getvalue()
        return response.json() if response.content else None

    def get(self, path):
        return self("GET", path)


@pytest.fixture
def caller(db):
    return Caller


@pytest.fixture
def source(make_repo):
    return make_repo({"README.md": README})


@pytest.fixture
def things(db, source):
    """One of everything that a URL can name. Nothing is sent to a worker, since the test never commits."""
    admin, repository = person("admin", "founder"), registered(source, allow_standing=True)
    variables.set_variable(admin, repository, "API_KEY", "a secret value")
    failure = History(repository).run({"make broken": "project"}, branch="main").results.get()
    run = approved(planned(repository), admin)
    ending.cancel(admin, run)
    plan = planned(repository)
    verify_trail("test")
    return SimpleNamespace(
        repository=repository,
        run=run,
        command=failure.command,
        plan=plan,
        preflight=request_preflight(admin, repository, "next"),
        standing=standing.grant(admin, plan, plan.batch.digest, acknowledge=True),
        credential=credentials.set_host_credential(admin, "git.example", "token", "a secret token"),
        person=person("member", "subject").user,
        **automate(admin, repository),
        invitation=links.invite(admin, "member").link,
    )
