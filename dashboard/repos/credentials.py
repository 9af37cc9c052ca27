"""Tokens and deploy keys for private repositories. A secret is never shown again, nor written to the audit trail."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from django.db import transaction

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role
from dashboard.audit.trail import record
from dashboard.errors import Invalid
from dashboard.repos import rights
from dashboard.repos.addresses import Protocol, parse_address, parse_host
from dashboard.repos.encryption import encrypt
from dashboard.repos.models import Credential, Repository

KIND_FOR: dict[Protocol, str] = {
    "https": Credential.Kind.TOKEN,
    "http": Credential.Kind.TOKEN,
    "ssh": Credential.Kind.KEY,
}


@transaction.atomic
def set_repository_credential(actor: Actor, repository: Repository, secret: str, username: str = "") -> Credential:
    """A token for an https repository, or a deploy key for an ssh one. It replaces the one before."""
    rights.require_manager(actor, repository)
    kind = KIND_FOR.get(parse_address(repository.url).protocol)
    if kind is None:
        raise Invalid("A local path needs no credential.")
    credential, _ = Credential.objects.update_or_create(repository=repository, defaults=_fields(kind, secret, username))
    record(actor, "credential.set", repo=repository, kind=kind)
    return credential


@transaction.atomic
def set_host_credential(actor: Actor, host: str, kind: str, secret: str, username: str = "") -> Credential:
    """For every repository on `host` that has no credential of its own."""
    actor.require(Role.ADMIN)
    fields = _fields(kind, secret, username)
    credential, _ = Credential.objects.update_or_create(host=parse_host(host), kind=kind, defaults=fields)
    record(actor, "credential.set", host=credential.host, kind=kind)
    return credential


@transaction.atomic
def remove_credential(actor: Actor, credential: Credential) -> None:
    if credential.repository:
        rights.require_manager(actor, credential.repository)
        record(actor, "credential.removed", repo=credential.repository, kind=credential.kind)
    else:
        actor.require(Role.ADMIN)
        record(actor, "credential.removed", host=credential.host, kind=credential.kind)
    credential.delete()


def _fields(kind: str, secret: str, username: str) -> dict[str, str]:
    if kind not in Credential.Kind.values:
        raise Invalid("A credential is a token or a key.")
    username = username.strip()
    if len(username) > 255 or not username.isprintable():
        raise Invalid("The user name is one line of up to 255 characters.")
    clean = _private_key(secret) if kind == Credential.Kind.KEY else _token(secret)
    return {"kind": kind, "username": username, "encrypted": encrypt(clean)}


def _token(secret: str) -> str:
    token = secret.strip()
    if not token or len(token) > 4096 or not token.isprintable():
        raise Invalid("A token is one line of up to 4,096 characters. A deploy key needs an ssh URL.")
    return token


def _private_key(secret: str) -> str:
    """Browsers send CRLF and people drop the last newline, and ssh refuses a key with either."""
    text = "".join(f"{line.strip()}\n" for line in secret.strip().splitlines())
    load = serialization.load_ssh_private_key if "OPENSSH" in text else serialization.load_pem_private_key
    try:
        load(text.encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise Invalid(
            "That is not a private key without a passphrase. Make one with `ssh-keygen -t ed25519 -N ''`, "
            "paste the private half here, and give the .pub half to the git host."
        ) from None
    return text
