from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from dashboard.accounts.models import User
from dashboard.audit.search import Filters
from dashboard.audit.sentences import ACTIONS

# A day's ends must exist in every time zone.
_DAYS = [MinValueValidator(date(1970, 1, 2)), MaxValueValidator(date(9998, 12, 31))]
ACTION_CHOICES = sorted(((action, label) for action, (label, _) in ACTIONS.items() if label), key=lambda pair: pair[1])


class FilterForm(forms.Form):
    """Any person, repository or action may be asked for, since events outlive all three."""

    person = forms.CharField(required=False)
    repo = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1, label="Repository")
    action = forms.CharField(required=False)
    command = forms.CharField(required=False, max_length=1000)
    since = forms.DateField(required=False, validators=_DAYS, label="From")
    until = forms.DateField(required=False, validators=_DAYS, label="To")
    zone = forms.CharField(required=False)  # The browser's, so that a day is the one that the page shows.

    def filters(self) -> Filters:
        given, zone = self.cleaned_data, self._zone()
        spelled = User.objects.filter(username__iexact=given["person"]).values_list("username", flat=True)
        return Filters(
            person=given["person"] and (spelled.first() or given["person"]),
            repo=given["repo"],
            action=given["action"],
            command=given["command"],
            since=given["since"] and datetime.combine(given["since"], time.min, zone),
            before=given["until"] and datetime.combine(given["until"] + timedelta(days=1), time.min, zone),
        )

    @property
    def problem(self) -> str:
        return " ".join(f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items())

    def _zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.cleaned_data["zone"])
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return UTC
