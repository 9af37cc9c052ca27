"""Who may hear of a repository. It is asked when a message is written, and again when it is sent."""

from django.db.models import Q, QuerySet

from dashboard.accounts.models import User
from dashboard.integrations.models import Destination
from dashboard.repos.models import Repository


def destinations_for(repository: Repository) -> QuerySet[Destination]:
    """A restricted repository reaches only its own."""
    own = Q(repository=repository)
    return Destination.objects.filter(own if repository.restricted else own | Q(repository=None))


def owners_to_mail(repository: Repository) -> list[User]:
    owners = repository.owners.filter(is_active=True).exclude(email="").order_by("username")
    return [owner for owner in owners if not repository.restricted or repository.is_visible_to(owner)]
