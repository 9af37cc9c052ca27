import gc
import warnings

import pytest
from django.test import Client

from tests.support.browser import Tabs, WebServer, chromium, session_cookie
from tests.support.dashboard import person


@pytest.fixture
def signed_in(db):
    """Django's test client, as the person with that role."""

    def sign_in(role, name=None):
        client = Client()
        client.force_login(person(role, name).user)
        return client

    return sign_in


@pytest.fixture(scope="module")
def browser():
    """Playwright leaves an event loop running in this thread, so it must not outlive the module that asks for it."""
    with pytest.MonkeyPatch.context() as patch, chromium() as browser:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield browser


@pytest.fixture
def new_page(browser):
    tabs = Tabs(browser)
    yield tabs.open
    tabs.close()
    assert not tabs.faults


@pytest.fixture
def web(transactional_db):
    # As in production, where dashboard.asgi says the same.
    warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
    # When a browser leaves in the middle of a request, Django leaves that request's files to the garbage collector.
    warnings.filterwarnings("ignore", "[Uu]nclosed file", ResourceWarning)
    server = WebServer()
    server.start()
    yield server
    server.stop()
    gc.collect()


@pytest.fixture
def visit(web, new_page):
    def open_page(actor, path, **options):
        page = new_page(base_url=web.url, **options)
        if actor:
            page.context.add_cookies([{**session_cookie(actor), "url": web.url}])
        page.goto(path)
        return page

    return open_page
