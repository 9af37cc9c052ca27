"""The link that creates the first admin. It works only while there is none, and the last admin can't be removed."""

from dataclasses import replace

from django.conf import settings
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from dashboard.accounts import fields
from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.accounts.people import about, draft_person, save_new
from dashboard.audit import trail
from dashboard.errors import Forbidden


def needs_first_admin() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def first_admin_link() -> str | None:
    """For `serve` and `web` to print. None once an admin exists."""
    return f"{settings.SITE_URL}/welcome/{_secret()}/" if needs_first_admin() else None


def opens(secret: str) -> bool:
    return constant_time_compare(secret, _secret()) and needs_first_admin()


def create_first_admin(visitor: Actor, secret: str, name: str, password: str, email: str = "") -> User:
    person = draft_person(name, Role.ADMIN, email)
    fields.set_password(person, password)
    with transaction.atomic():
        trail.lock()  # There is no row to lock yet, and two browsers may send the form at once.
        if not opens(secret):
            raise Forbidden("This link no longer works. Sign in, or ask an admin for an invitation.")
        save_new(person)
        trail.record(replace(visitor, user=person), "user.first_admin", **about(person), role=person.role)
    return person


def _secret() -> str:
    """Derived from the secret key, so that every web process agrees on it and a database dump doesn't reveal it."""
    return salted_hmac("countersign.first-admin", "", algorithm="sha256").hexdigest()[:32]
