"""Who may do what to a repository."""

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.errors import Forbidden
from dashboard.repos.models import Repository


def require(actor: Actor, role: Role, repository: Repository) -> User:
    """The acting person, who has `role` and can see the repository."""
    actor.require(role)
    if actor.user is None or not repository.is_visible_to(actor.user):
        raise Forbidden("This repository is restricted to named people. Ask an admin to add you.")
    return actor.user


def can_manage(user: User, repository: Repository) -> bool:
    """Admins, and owners who are approvers, look after a repository's secrets and everyday settings."""
    return user.has_role(Role.ADMIN) or (user.has_role(Role.APPROVER) and is_owner(user, repository))


def is_owner(user: User, repository: Repository) -> bool:
    return repository.owners.filter(pk=user.pk).exists()


def require_manager(actor: Actor, repository: Repository) -> User:
    user = require(actor, Role.APPROVER, repository)
    if not can_manage(user, repository):
        raise Forbidden(f"Only an admin or an owner of {repository} can change this.")
    return user
