"""Keeps tracks and streaks up to date, in the transaction that ends a run."""

from collections.abc import Iterable, Mapping

from django.db.models import Q

from dashboard.audit import trail
from dashboard.repos.models import Repository
from dashboard.runs.models import Command, Run
from dashboard.trends.edits import keys_in_docs, predecessors
from dashboard.trends.health import Health
from dashboard.trends.marks import Mark, mark_of, mark_of_run, tells
from dashboard.trends.models import Streak, Track
from dashboard.trends.signals import StatusChange, track_advanced

STRIP = 20
_INHERITED = ("failing", "first_id", "last_id", "before_id", "known_note", "known_by", "known_until")
_CHANGING = ("predecessor", "place", "turn", "turned_at", "flaked_at", *_INHERITED)


def follow(run: Run, **_: object) -> None:
    if run.pull_request is not None or run.reported_by:
        return
    # Ending a run takes the trail's lock anyway. A lock of our own would be taken before it by a worker and after it
    # by a cancel, and the two could deadlock.
    trail.lock()
    track, _created = Track.objects.get_or_create(**run.line())
    marks = {
        result.command: mark_of(result.status, result.blame, result.skip, telling=tells(run))
        for result in run.results.select_related("command").only("run", "status", "blame", "skip", "command")
    }
    own_failures = list(marks.values()).count("fail")
    change = None
    if _is_outdated(run, track):
        run.outdated = True
        run.save(update_fields=["outdated"])
        return
    if tells(run):
        change = _advance_streaks(track, run, marks)
        track.run, track.head_at = run, max(filter(None, (track.head_at, run.batch.plan.head_at)))
        if run.passed or own_failures:
            track.checked_at = run.ended_at
    mark = mark_of_run(run, own_failures)
    if mark == "pass" and track.streaks.unresolved().exists():
        mark = "unticked"  # It passed only by leaving a failure out.
    track.recent = sorted([*track.recent, [run.pk, mark, run.passed, run.total]])[-STRIP:]
    reassess(track)
    if change:
        track_advanced.send(Track, track=track, run=run, change=change)


def rename(repository: Repository, old: str, new: str, **_: object) -> None:
    repository.tracks.filter(branch=old).update(branch=new)


def _is_outdated(run: Run, track: Track) -> bool:
    """Status follows the branch's history, not the order of running. At one commit, the later run's word stands."""
    if track.run is None or track.head_at is None:
        return False
    if run.commit == track.run.commit:
        return run.pk < track.run.pk
    return run.batch.plan.head_at < track.head_at


def reassess(track: Track) -> None:
    """Save the track with the health that its streaks and its last run give it."""
    unresolved = list(track.streaks.unresolved())
    ticked = [streak for streak in unresolved if streak.place == Streak.Place.TICKED]
    expiries = [streak.known_until for streak in ticked if streak.known_until]
    track.known_until = min(expiries, default=None)
    if len(expiries) < len(ticked):
        track.last_health = Health.FAILING
    elif unresolved:
        track.last_health = Health.UNTICKED if len(ticked) < len(unresolved) else Health.KNOWN
    elif track.run:
        track.last_health = _health_without_failures(track.run)
    track.save()


def _health_without_failures(run: Run) -> Health:
    """Where no command is failing by the repository's own fault."""
    if run.failed:
        return Health.RUNNER
    if run.verdict == "FAIL" and run.state == Run.State.FINISHED:  # A gate didn't run, or a mandatory one is missing.
        return Health.FAILING
    return Health.CONCERNS if run.verdict == "CONCERNS" else Health(run.outcome)


def _advance_streaks(track: Track, run: Run, marks: Mapping[Command, Mark]) -> StatusChange:
    edited = predecessors(run, sorted(marks, key=lambda command: command.pk), track.run)
    concerned = Q(place__in=Streak.IN_DOCS) | Q(command__in=run.results.values("command"))
    streaks = {streak.command: streak for streak in track.streaks.filter(concerned).select_related("command")}
    for command, mark in marks.items():
        streak = streaks.setdefault(command, Streak(track=track, command=command))
        if old := edited.get(command.pk):
            streak.predecessor = old
            if old in streaks and mark in ("pass", "fail"):
                _hand_over(streaks[old], streak)
        _advance(streak, run, mark)
    _drop_absent(run, [streak for command, streak in streaks.items() if command not in marks])
    Streak.objects.bulk_create(streaks.values(), update_conflicts=True, unique_fields=["id"], update_fields=_CHANGING)
    turned = [streak for streak in streaks.values() if streak.turned_at == run.ended_at]
    broken, fixed, dropped = (tuple(one.command for one in turned if one.turn == turn) for turn in Streak.Turn)
    return StatusChange(broken, fixed, dropped, track.run.verdict if track.run else "")


def _hand_over(old: Streak, new: Streak) -> None:
    for name in _INHERITED:
        setattr(new, name, getattr(old, name))
    new.turn, new.turned_at = old.turn, old.turned_at
    old.place, old.turn, old.turned_at = Streak.Place.EDITED, "", None
    old.forget_known()


def _advance(streak: Streak, run: Run, mark: Mark) -> None:
    if mark == "unticked":
        _drop(streak, run, Streak.Place.UNTICKED)
        return
    streak.place = Streak.Place.TICKED
    if streak.turn == Streak.Turn.DROPPED:
        streak.turn, streak.turned_at = "", None
    if mark not in ("pass", "fail"):
        return
    failing = mark == "fail"
    if failing != streak.failing:
        streak.turn, streak.turned_at = Streak.Turn.BROKEN if failing else Streak.Turn.FIXED, run.ended_at
        streak.forget_known()
        if streak.last and streak.last.commit == run.commit:
            streak.flaked_at = run.ended_at
    if failing != streak.failing or streak.first_id is None:
        streak.failing, streak.before_id, streak.first_id = failing, streak.last_id, run.pk
    streak.last_id = run.pk


def _drop_absent(run: Run, streaks: Iterable[Streak]) -> None:
    """A found command that is not ticked has no result, and neither has one in a doc that the batch left out."""
    absent = [streak for streak in streaks if streak.place in Streak.IN_DOCS]
    kept = keys_in_docs(run) if absent else set()
    for streak in absent:
        _drop(streak, run, Streak.Place.UNTICKED if streak.command.key in kept else Streak.Place.REMOVED)


def _drop(streak: Streak, run: Run, place: Streak.Place) -> None:
    if streak.failing and streak.place == Streak.Place.TICKED:
        streak.turn, streak.turned_at = Streak.Turn.DROPPED, run.ended_at
    streak.place = place
