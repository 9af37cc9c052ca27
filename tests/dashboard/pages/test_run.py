import json
import re
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from checks.terminal import Terminal
from dashboard import stored
from dashboard.pages.runs.transcripts import Transcript
from dashboard.runs.models import Chunk, Plan, Run, Worker
from dashboard.runs.pruning import prune_old_output
from tests.dashboard.pages.scenes import MAKEFILE, passes, prints
from tests.support.dashboard import approved, executed, planned, registered
from tests.support.repositories import readme
from tests.support.runs import need_sandbox


@pytest.fixture
def run(db, make_repo):
    return approved(planned(registered(make_repo({"README.md": readme("echo one")}))))


def test_a_failed_run_gives_its_verdict_reports_and_a_way_to_run_it_to_the_end(transactional_db, make_repo, signed_in):
    need_sandbox()
    doc = readme("make test", "make tset", "false", "false", "echo never")
    run = executed(approved(planned(registered(make_repo({"README.md": doc, "Makefile": MAKEFILE})))))
    client = signed_in("member")
    page = client.get(f"/runs/{run.pk}/").text
    for words in ("passed 1 of 5", "Update the doc", "No rule to make target", "Stopped early: 3 failures"):
        assert words in page
    assert "The first to fail is" in page
    assert 'href="#row-1">make tset</a>' in page
    assert "without stopping early" in page

    def report(ending):
        response = client.get(f"/runs/{run.pk}/report.{ending}")
        assert response["Content-Disposition"] == f'attachment; filename="widget-run-{run.pk}.{ending}"'
        return response.text

    assert "| `make test` | README.md:6 | ✅ pass" in report("md")
    assert json.loads(report("json"))["summary"] == {"pass": 1, "fail": 3, "skipped": 1}
    assert len(ElementTree.fromstring(report("xml")).findall(".//testcase")) == 5
    assert len(json.loads(report("sarif"))["runs"][0]["results"]) >= 3
    assert "$ make test\nno findings\n3 passed\n" in client.get(f"/runs/{run.pk}/log/").text

    client.post(f"/runs/{run.pk}/again/", {"to_the_end": ""})
    assert json.loads(Plan.objects.latest("pk").again_json)["options"]["stop_after"] == 0
    assert Run.objects.count() == 1


def test_a_queued_run_says_when_no_worker_can_take_it_and_can_be_cancelled(run, signed_in):
    client, path = signed_in("member"), f"/runs/{run.pk}/"
    assert "No worker can take this run" in client.get(path).text
    Worker.objects.create(name="one", sandboxes=[run.sandbox], seen_at=timezone.now())
    assert "No worker" not in client.get(path).text
    assert client.get(f"{path}report.md").status_code == 409
    assert "Cancel run" not in signed_in("member", "bystander").get(path).text
    assert "<title>Cancelled" in client.post(f"{path}cancel/", follow=True).text


def test_a_lines_link_leads_to_the_page_that_holds_it(run, signed_in):
    prints(run, "".join(f"text {n}\n" for n in range(1, 1201)))
    client = signed_in("viewer")
    gap = client.get(f"/runs/{run.pk}/output/0/?first=499&last=502").text
    links = re.findall(r'href="(.*?)#L(\d+)"', gap)
    assert [number for _, number in links] == ["499", "500", "501", "502"]
    for path, number in links:
        assert f'id="L{number}">{number}</a><span>text {number}</span>' in client.get(path).text


def test_pruned_output_leaves_the_last_lines_and_says_why(run, signed_in):
    prints(run, "all of it\n")
    passes(run)
    client = signed_in("viewer")
    assert "all of it" in client.get(f"/runs/{run.pk}/output/0/").text
    Run.objects.update(ended_at=timezone.now() - timedelta(days=1000))
    prune_old_output()
    page = client.get(f"/runs/{run.pk}/").text
    assert "deleted for its age" in page
    assert '<pre class="block">done</pre>' in page
    assert "all of it" not in client.get(f"/runs/{run.pk}/output/0/").text


PIECES = st.lists(
    st.sampled_from(["a", "bc", "\n", "\r", "\x1b[A", "\x1b[2A", "\x1b[K", "\x1b[J", "\x1b[31m"]), max_size=8
)


@given(st.lists(PIECES.map("".join), max_size=8), st.data())
def test_a_viewer_who_resumes_from_any_chunk_up_to_their_own_ends_with_the_whole_output(texts, data):
    seen = data.draw(st.integers(0, len(texts)))
    resumes_from = data.draw(st.integers(0, seen))
    transcript, viewer = Transcript(1), Terminal()
    for number, text in enumerate(texts, 1):
        transcript.take(Chunk(number=number, output_json=stored.dump([(0, "stdout", text)])))
    viewer.feed("".join(texts[:seen]))
    lines, terminal = list(viewer.lines()), transcript.terminals[0]
    if (changed := transcript.lines_changed_since(resumes_from).get(0)) is not None:
        lines[changed.start - 1 :] = terminal.lines(changed)
    assert lines == list(terminal.lines())


def test_a_transcript_holds_only_the_end_of_a_long_output():
    transcript = Transcript(1)
    for number in range(1, 11):
        lines = "".join(f"{number}-{line}\n" for line in range(1000))
        transcript.take(Chunk(number=number, output_json=stored.dump([(0, "stdout", f"{lines}50%\r")])))
    terminal = transcript.terminals[0]
    assert (len(terminal), terminal.line(10_000).text) == (10_001, "10-999")
    assert len(list(terminal.lines())) < 600
