"""What admins set for the whole site, and the workers that serve it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.pages.access import person
from dashboard.pages.errors import refusals_on
from dashboard.pages.forms import VERBATIM, lines_field, secret_field, switch_field
from dashboard.pages.paging import page_of
from dashboard.repos import configuring, credentials
from dashboard.repos.models import Credential, Policy
from dashboard.runs.models import Run, Worker
from dashboard.runs.models.workers import silent_since


class PolicyForm(forms.Form):
    allowed_hosts = lines_field(
        "Allowed git hosts", "One a line, like `github.com`. Leave it empty to allow any host.", rows=4
    )
    allow_unconfined = switch_field(
        "Allow runs with no sandbox",
        "Such a run can read and change all that the worker can, Countersign's own keys and data included. "
        "Its approver must acknowledge that.",
    )

    def clean_allowed_hosts(self) -> list[str]:
        return str(self.cleaned_data["allowed_hosts"]).replace(",", " ").split()


class HostCredentialForm(forms.Form):
    host = forms.CharField(widget=forms.TextInput({**VERBATIM, "placeholder": "git.example.com"}))
    kind = forms.ChoiceField(
        choices=Credential.Kind.choices, help_text="A token serves https URLs, and a deploy key ssh ones."
    )
    secret = secret_field("Token or private key")
    username = forms.CharField(
        label="User name",
        required=False,
        help_text="Only if the git host wants one with the token.",
        widget=forms.TextInput(VERBATIM),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def policy(request: HttpRequest) -> HttpResponse:
    person(request, Role.ADMIN)
    current = Policy.current()
    initial = {"allowed_hosts": "\n".join(current.allowed_hosts), "allow_unconfined": current.allow_unconfined}
    form = PolicyForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_on(form, "allowed_hosts"):
            configuring.change_policy(actor_of(request), **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("settings")
    return render(request, "settings/policy.html", {"form": form}, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def host_credentials(request: HttpRequest) -> HttpResponse:
    person(request, Role.ADMIN)
    form = HostCredentialForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            credential = credentials.set_host_credential(actor_of(request), **form.cleaned_data)
            messages.success(request, f"Saved the credential for {credential.host}.")
            return redirect("host-credentials")
    context = {"form": form, "page": page_of(request, Credential.objects.filter(repository=None))}
    return render(request, "settings/credentials.html", context, status=400 if form.errors else 200)


@require_POST
def remove_host_credential(request: HttpRequest, pk: int) -> HttpResponse:
    person(request, Role.ADMIN)
    credential = get_object_or_404(Credential, pk=pk, repository=None)
    credentials.remove_credential(actor_of(request), credential)
    messages.success(request, f"Removed the credential for {credential.host}.")
    return redirect("host-credentials")


@require_safe
def workers(request: HttpRequest) -> HttpResponse:
    person(request, Role.ADMIN)
    page = page_of(request, Worker.objects.all())
    running = list(Run.objects.filter(state=Run.State.RUNNING).select_related("repository"))
    rows = [
        (worker, worker.seen_at > silent_since(), [run for run in running if run.worker == worker.name])
        for worker in page
    ]
    context = {"page": page, "rows": rows, "queued": Run.objects.filter(state=Run.State.QUEUED).count()}
    return render(request, "settings/workers.html", context)
