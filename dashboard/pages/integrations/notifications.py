"""The admins' Notifications tab: destinations, mail and the outbox."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.integrations.models import Destination, Message, Topic
from dashboard.integrations.notifications import destinations
from dashboard.pages.access import person
from dashboard.pages.errors import refusals_as_messages, refusals_on
from dashboard.pages.integrations.forms import DestinationForm
from dashboard.pages.paging import page_of

TAB = "notifications"


@require_http_methods(["GET", "HEAD", "POST"])
def notifications(request: HttpRequest) -> HttpResponse:
    person(request, Role.ADMIN)
    form = DestinationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            destination = destinations.add_destination(actor_of(request), **form.cleaned_data)
            messages.success(request, f"Added “{destination}”. Send it a test.")
            return redirect(TAB)
    troubled = Message.objects.filter(state__in=(Message.State.PENDING, Message.State.FAILED)).exclude(error="")
    untried = Message.objects.filter(state=Message.State.PENDING, error="")
    only_failures = request.GET.get("show") == "failures"
    context = {
        "form": form,
        "destinations": list(destinations.with_health()),
        "topics": Topic.choices,
        "page": page_of(request, troubled if only_failures else Message.objects.all(), size=20),
        "failures": troubled.count(),
        "only_failures": only_failures,
        "is_sending": untried.filter(next_at__gt=timezone.now() - timedelta(minutes=1)).exists(),
        "mail_server": urlsplit(settings.SMTP_URL).hostname,
        "mail_from": settings.MAIL_FROM,
    }
    return render(request, "integrations/notifications.html", context, status=400 if form.errors else 200)


@require_POST
def change_topics(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        destination = destinations.change_topics(actor_of(request), _find(request, pk), request.POST.getlist("topics"))
        messages.success(request, f"Saved “{destination}”.")
    return redirect(TAB)


@require_POST
def remove_destination(request: HttpRequest, pk: int) -> HttpResponse:
    destination = _find(request, pk)
    destinations.remove_destination(actor_of(request), destination)
    messages.success(request, f"Removed “{destination}”.")
    return redirect(TAB)


@require_POST
def try_destination(request: HttpRequest, pk: int) -> HttpResponse:
    message = destinations.try_destination(actor_of(request), _find(request, pk))
    messages.success(request, f"A test for “{message.recipient}” is in the outbox, which shows how it went.")
    return redirect(TAB)


@require_POST
def try_mail(request: HttpRequest) -> HttpResponse:
    with refusals_as_messages(request):
        destinations.try_mail(actor_of(request))
        messages.success(request, "A test mail to you is in the outbox, which shows how it went.")
    return redirect(TAB)


@require_POST
def retry_message(request: HttpRequest, pk: int) -> HttpResponse:
    person(request, Role.ADMIN)
    with refusals_as_messages(request):
        destinations.retry_message(actor_of(request), get_object_or_404(Message, pk=pk))
        messages.success(request, "It is being tried again.")
    return redirect(TAB)


def _find(request: HttpRequest, pk: int) -> Destination:
    person(request, Role.ADMIN)
    return get_object_or_404(Destination, pk=pk)
