"""Cron expressions and time zones."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from django.utils import timezone

from dashboard.errors import Invalid

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FORM = "Give five fields (minute, hour, day, month, weekday), like 0 6 * * 1-5, or a word like @daily."


def parse_cron(text: str) -> str:
    cron = " ".join(_SHORTHANDS.get(text.strip().lower(), text).split())
    # cronsim would take a sixth field, for seconds.
    if len(cron) > 200 or not cron.isascii() or cron.count(" ") != 4:
        raise Invalid(f"That is not a cron expression. {_FORM}")
    try:
        first = next(CronSim(cron, timezone.now()), None)
    except CronSimError as error:
        raise Invalid(f"{error} in that cron expression. {_FORM}") from None
    if first is None:
        raise Invalid("That cron expression names a day that never comes. Check its day, month and weekday.")
    return cron


@cache
def zones() -> list[str]:
    # "localtime" is a different zone on each machine.
    return sorted(available_timezones() - {"localtime", "Factory"})


def parse_zone(text: str) -> str:
    wanted = text.strip().lower().replace(" ", "_") or "utc"
    for zone in zones():
        if zone.lower() == wanted:
            return zone
    raise Invalid("That is not a time zone. Give a name like Europe/Berlin, America/New_York or UTC.")


def next_time(cron: str, zone: str, after: datetime) -> datetime | None:
    """Compared in UTC: in the hour that the clocks repeat, a later reading can be an earlier moment."""
    times = (moment.astimezone(UTC) for moment in CronSim(cron, after.astimezone(ZoneInfo(zone))))
    return next((moment for moment in times if moment > after), None)
