from dashboard.preflights import checking, requesting
from dashboard.preflights.models import Preflight
from dashboard.runs.worker.presence import this_worker
from tests.support.dashboard import person


def with_branch(source, files, name="topic"):
    source.git("checkout", "-qb", name)
    source.commit(files)
    source.git("checkout", "-q", "main")
    return source


def checked(repository, branch="topic", base=""):
    preflight = requesting.request_preflight(person("member"), repository, branch, base)
    checking.check(preflight.pk, this_worker())
    return Preflight.objects.get(pk=preflight.pk)
