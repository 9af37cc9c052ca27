"""What people change for themselves."""

from django.db import transaction

from dashboard.accounts import fields
from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role
from dashboard.accounts.people import about
from dashboard.audit.trail import record
from dashboard.errors import Forbidden, Invalid


def change_password(actor: Actor, current: str, new: str) -> None:
    """Django ends the person's other sessions, since each holds a hash of the old password."""
    user = actor.require(Role.VIEWER)
    if not user.has_usable_password():
        # A password of their own would keep them in after the provider has shut them out.
        raise Forbidden("This account has no password. If you need one, ask an admin for a reset link.")
    if not user.check_password(current):
        raise Invalid("That is not your current password. If you have forgotten it, ask an admin for a reset link.")
    fields.set_password(user, new)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.reset_links.all().delete()
        record(actor, "user.password_changed", **about(user))


@transaction.atomic
def change_email(actor: Actor, email: str) -> None:
    """The address only receives notifications. It never signs anyone in, so it needs no proof."""
    user = actor.require(Role.VIEWER)
    before, user.email = user.email, fields.clean_email(email)
    if before != user.email:
        user.save(update_fields=["email"])
        record(actor, "user.email_changed", **about(user), before={"email": before}, after={"email": user.email})
