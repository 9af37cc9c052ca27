"""How each git host names itself and signs what it sends."""

import base64
import hmac
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote_to_bytes

# GitLab takes a signing token only in this form. To the other hosts a secret is any text.
SECRET_PREFIX = "whsec_"


@dataclass(frozen=True)
class Post:
    headers: Mapping[str, str]  # Whatever their case.
    body: bytes

    def header(self, name: str) -> str:
        return self.headers.get(name, "").strip()

    @cached_property
    def payload(self) -> bytes:
        """The JSON, which a form holds in its one field. The content type is not signed, so it has no say."""
        if self.body.startswith(b"payload="):
            return unquote_to_bytes(self.body.removeprefix(b"payload=").partition(b"&")[0].replace(b"+", b" "))
        return self.body


@dataclass(frozen=True)
class Host:
    name: str
    event_header: str
    id_header: str
    push_events: tuple[str, ...]
    signed: Callable[[Post, str], bool]


def _same(given: str, expected: str) -> bool:
    """In constant time. As bytes, since a header may hold characters that `compare_digest` refuses in text."""
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _by_github(post: Post, secret: str) -> bool:
    return _same(
        post.header("X-Hub-Signature-256"), f"sha256={hmac.digest(secret.encode(), post.body, 'sha256').hex()}"
    )


def _by_gitea(post: Post, secret: str) -> bool:
    """Gitea signs the JSON, not the form around it."""
    return _same(post.header("X-Gitea-Signature"), hmac.digest(secret.encode(), post.payload, "sha256").hex())


def _by_gitlab(post: Post, secret: str) -> bool:
    """A signing token signs as Standard Webhooks does. A secret token, which every version has, is sent as it is."""
    if not (signatures := post.header("Webhook-Signature").split()):
        return _same(post.header("X-Gitlab-Token"), secret)
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    start = f"{post.header('Webhook-Id')}.{post.header('Webhook-Timestamp')}.".encode(errors="replace")
    expected = "v1," + base64.b64encode(hmac.digest(key, start + post.body, "sha256")).decode()
    return any(_same(signature, expected) for signature in signatures)


# Gitea and Forgejo send GitHub's headers too, so they are looked for first.
HOSTS = (
    Host("Gitea", "X-Gitea-Event", "X-Gitea-Delivery", ("push",), _by_gitea),
    Host("GitLab", "X-Gitlab-Event", "X-Gitlab-Event-UUID", ("Push Hook", "Tag Push Hook"), _by_gitlab),
    Host("GitHub", "X-GitHub-Event", "X-GitHub-Delivery", ("push",), _by_github),
)


def sender_of(post: Post) -> Host | None:
    return next((host for host in HOSTS if post.header(host.event_header)), None)
