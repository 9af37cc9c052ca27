from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, include, path, re_path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from dashboard.api.errors import error
from dashboard.api.reference import reference
from dashboard.api.routes import api

View = Callable[..., HttpResponseBase]


def _for_programs(view: View) -> View:
    """A program has a token, not a session, and reads JSON, not a sign-in page."""

    @login_not_required
    @csrf_exempt
    @never_cache
    @wraps(view)
    def answering(request: HttpRequest, **values: Any) -> HttpResponseBase:
        response = view(request, **values)
        if response.status_code == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            response = error(405, f"This route takes {allowed}.")
            response["Allow"] = allowed
        return response

    return answering


def _unknown(request: HttpRequest) -> HttpResponseBase:
    return error(404, "There is no such route. None ends in a slash, and /api/v1/docs lists them all.")


_routes = cast(list[URLPattern], api.urls[0])
for _route in _routes:
    _route.callback = _for_programs(_unknown if _route.name == "api-root" else _route.callback)

urlpatterns = [
    path("docs", reference, name="api-docs"),
    path("", include((_routes, "api"))),
    re_path("", _for_programs(_unknown), name="api-unknown"),
]
