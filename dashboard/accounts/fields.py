"""What a name, an email address, a role, a label and a password may be."""

import re

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from dashboard.accounts.models import Role, User
from dashboard.errors import Invalid

MAX_NAME, MAX_EMAIL, MAX_LABEL, MAX_PASSWORD = 150, 254, 100, 1000
# ASCII only: a name is a signature, and letters of other scripts can pass for someone else's.
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@+-]*")


def clean_name(text: str) -> str:
    name = text.strip()
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise Invalid(
            f"A user name is up to {MAX_NAME} letters (A to Z), digits and _ . @ + -, with no spaces. "
            "It starts with a letter, a digit or _."
        )
    return name


def clean_email(text: str) -> str:
    email = text.strip()
    if email and not is_email(email):
        raise Invalid("That is not an email address. Give one like name@example.com, or leave it empty.")
    return email


def is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_EMAIL and text.isprintable()


def clean_role(role: str) -> str:
    if role not in Role.values:
        raise Invalid("A role is viewer, member, approver or admin.")
    return str(role)


def clean_label(text: str, what: str) -> str:
    label = text.strip()
    if len(label) > MAX_LABEL or not label.isprintable():
        raise Invalid(f"{what} is one line of up to {MAX_LABEL} characters.")
    return label


def weakness(password: str, user: User) -> str:
    """What makes this password easy to guess, or ""."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        return " ".join(error.messages)
    return ""


def set_password(user: User, password: str, *, allow_weak: bool = False) -> None:
    if not 0 < len(password) <= MAX_PASSWORD or not password.isprintable():
        raise Invalid(f"A password is one line of 1 to {MAX_PASSWORD:,} characters.")
    if not allow_weak and (reason := weakness(password, user)):
        raise Invalid(reason)
    user.set_password(password)
