"""Which audit events a person may read."""

from django.db.models import QuerySet

from dashboard.accounts.models import Role, User
from dashboard.audit.models import Event
from dashboard.audit.search import about_only
from dashboard.repos.models import Repository


def events_visible_to(user: User) -> QuerySet[Event]:
    """Only admins read the events of a removed repository, since it may have been restricted."""
    return Event.objects.all() if user.has_role(Role.ADMIN) else about_only(Repository.objects.visible_to(user))
