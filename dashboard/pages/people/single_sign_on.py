"""The way to an OpenID Connect provider, and back."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.openid_connect import views as protocol
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from dashboard.accounts.oidc import PROVIDER
from dashboard.errors import Invalid
from dashboard.pages.people.signing_in import destination

log = logging.getLogger(__name__)


@login_not_required
@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    return _to_provider(request, AuthProcess.LOGIN, destination(request))


@require_POST
def connect(request: HttpRequest) -> HttpResponse:
    """A page stands between, since the content security policy stops a form from redirecting to another site."""
    url = _to_provider(request, AuthProcess.CONNECT, reverse("account"))["Location"]
    response = render(request, "people/leaving.html", {"url": url, "provider": settings.OIDC_NAME})
    response["Refresh"] = f"0; url={url}"
    return response


@login_not_required
@never_cache
@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    with _asking_the_provider():
        response: HttpResponse = protocol.callback(request, provider_id)
        return response


def _to_provider(request: HttpRequest, process: str, next_url: str) -> HttpResponse:
    with _asking_the_provider():
        response: HttpResponse = get_adapter().get_provider(request, PROVIDER).redirect(request, process, next_url)
        return response


@contextmanager
def _asking_the_provider() -> Iterator[None]:
    if not settings.OIDC_ISSUER:
        raise Http404
    try:
        yield
    except (OSError, KeyError, ValueError) as error:  # It is down, or its answer lacks a field or isn't JSON.
        log.warning("OpenID Connect provider %s gave no usable answer: %r", settings.OIDC_ISSUER, error)
        raise Invalid(
            "The sign-in provider gave no usable answer. Try again, or ask an admin to check `COUNTERSIGN_OIDC_ISSUER`."
        ) from None
