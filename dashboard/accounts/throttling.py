"""How django-axes counts failed sign-ins. The settings name these functions."""

import ipaddress
from collections.abc import Mapping
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

from dashboard.accounts.actors import address_of
from dashboard.accounts.fields import MAX_NAME
from dashboard.accounts.models import User
from dashboard.stored import storable

# Counted by name and address together, so that nobody can lock another person out from elsewhere.
FAILURES_FOR_A_NAME = 5
FAILURES_FROM_AN_ADDRESS = 50  # Whatever the names: this stops one password from being tried on everyone.


def failure_limit(request: HttpRequest, credentials: Mapping[str, Any] | None) -> int:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(ip_address=client_address(request), attempt_time__gte=since)
    failures = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return 0 if failures >= FAILURES_FROM_AN_ADDRESS else FAILURES_FOR_A_NAME


def client_address(request: HttpRequest) -> str | None:
    """PostgreSQL's column takes real addresses only, and a proxy may pass on anything."""
    try:
        return str(ipaddress.ip_address(address_of(request).partition("%")[0]))
    except ValueError:
        return None


def counted_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """Names ignore case, so each spelling must not get tries of its own."""
    return storable(str((credentials or {}).get("username") or "")).lower()[:MAX_NAME]


def forgive(person: User) -> None:
    AccessAttempt.objects.filter(username=person.username.lower()).delete()
