"""The forms only collect: the rules for names, passwords and roles are in the accounts app."""

from typing import Any

from django import forms

from dashboard.accounts import fields
from dashboard.accounts.models import Role, Scope

_MEANINGS = {
    Role.VIEWER: "reads plans, runs and the audit trail",
    Role.MEMBER: "also requests runs",
    Role.APPROVER: "also approves, and registers repositories",
    Role.ADMIN: "also manages people and settings",
}
_ROLES = [(role.value, f"{role.label}: {meaning}") for role, meaning in _MEANINGS.items()]


def _name(help_text: str = "") -> forms.CharField:
    attrs = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false", "autofocus": True}
    return forms.CharField(label="User name", widget=forms.TextInput(attrs), help_text=help_text)


def _password(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=fields.MAX_PASSWORD, widget=widget, help_text=help_text)


def _email() -> forms.EmailField:
    help_text = "Optional. Notifications about the repositories that you own go here."
    return forms.EmailField(required=False, widget=forms.EmailInput({"autocomplete": "email"}), help_text=help_text)


class SignInForm(forms.Form):
    username = _name()
    password = _password("Password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password("New password", "new-password", "At least 8 characters, and not a common one.")
    again = _password("The same again", "new-password")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("again") and self.cleaned_data["again"] != self.data.get("password"):
            self.add_error("again", "The two passwords differ. Type both again.")
        return self.cleaned_data


class NewAccountForm(NewPasswordForm):
    username = _name("It appears beside everything that you approve.")
    email = _email()
    field_order = ["username", "email"]


class ChangePasswordForm(NewPasswordForm):
    current = _password("Current password", "current-password")
    field_order = ["current"]


class EmailForm(forms.Form):
    email = _email()


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=_ROLES, widget=forms.RadioSelect, initial=Role.MEMBER)


class InvitationForm(RoleForm):
    note = forms.CharField(
        label="Whom it is for", required=False, max_length=fields.MAX_LABEL, help_text="Optional, to tell links apart."
    )


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=fields.MAX_LABEL)
    scopes = forms.MultipleChoiceField(
        choices=[(scope.value, f"{scope.value}: {scope.label.lower()}") for scope in Scope if scope != Scope.READ],
        initial=Scope.values,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Every token can read. None can do more than your role allows.",
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[("30", "In 30 days"), ("90", "In 90 days"), ("365", "In a year"), ("", "Never")],
        initial="90",
        coerce=int,
        empty_value=None,
        required=False,
    )
