from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from dashboard.accounts import sessions
from dashboard.accounts.first_admin import needs_first_admin
from dashboard.errors import Refused
from dashboard.pages.people.forms import SignInForm

form_methods = require_http_methods(["GET", "HEAD", "POST"])


@login_not_required
@never_cache
@sensitive_post_parameters()
@form_methods
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and request.method != "POST":
        return redirect(destination(request))
    form = SignInForm(request.POST if request.method == "POST" else None)
    status = 400 if form.errors else 200
    if form.is_valid():
        try:
            sessions.sign_in(request, form.cleaned_data["username"], form.cleaned_data["password"])
            return redirect(destination(request))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    context = {
        "form": form,
        "provider": settings.OIDC_ISSUER and settings.OIDC_NAME,
        "needs_first_admin": needs_first_admin(),
    }
    return render(request, "people/sign_in.html", context, status=status)


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    sessions.sign_out(request)
    return redirect("sign-in")


def destination(request: HttpRequest) -> str:
    """The page that the person wanted, if it is one of ours."""
    wanted = request.GET.get("next", "")
    ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if ours else resolve_url(settings.LOGIN_REDIRECT_URL)
