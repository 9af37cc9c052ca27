"""Preflight, the runner and gates, as a program uses them."""

import hashlib

from dashboard.preflights import checking
from dashboard.runs.models import Plan, Run
from dashboard.runs.worker.presence import this_worker
from tests.dashboard.pages.scenes import passes
from tests.dashboard.preflights.scenes import with_branch
from tests.dashboard.runs.test_gates import gated
from tests.support.dashboard import approved, planned, read, registered


def test_a_preflights_findings_survive_bytes_that_are_not_text(caller, source):
    member, repository = caller("member"), registered(with_branch(source, {"caf\udce9.json": '{"\u202e": }\n'}))
    pk = member("POST", f"/repos/{repository.pk}/preflights", {"branch": "topic"}, expect=202)["id"]
    assert member.get(f"/preflights/{pk}")["state"] == "queued"
    checking.check(pk, this_worker())
    (finding,) = member.get(f"/preflights/{pk}")["findings"]
    assert (finding["path"][:3], finding["line"], finding["text"]) == ("caf", 1, '{"<U+202E>": }')
    assert [each["outcome"] for each in member.get(f"/repos/{repository.pk}/preflights")["items"]] == ["findings"]


def test_the_runner_comes_with_a_choice_for_each_template_that_fits(caller, make_repo):
    viewer, repository = caller("viewer"), registered(make_repo({"go.mod": "module widget\n", "package.json": "{}"}))
    viewer("GET", f"/repos/{repository.pk}/runner", expect=409)
    planned(repository)
    node, go = viewer.get(f"/repos/{repository.pk}/runner")["choices"]
    assert (node["template"], node["script"], "no steps" in node["problem"]) == ("node-npm", "", True)
    assert (go["template"], go["sha256"]) == ("go", hashlib.sha256(go["script"].encode()).hexdigest())


def test_a_gates_run_has_its_verdict(caller, make_repo):
    member, repository = caller("member"), gated(make_repo, {"lint": ["./check"]})
    plan = member("POST", f"/repos/{repository.pk}/plans", {"kind": "gates", "phase": "ci"}, expect=202)
    run = approved(read(Plan.objects.get(pk=plan["id"])))
    (gate,) = member.get(f"/repos/{repository.pk}/gates")["phases"]["ci"]["gates"]
    assert (gate["family"], gate["line"], gate["text"]) == ("lint", 4, "./check")
    assert member.get(f"/runs/{run.pk}")["gates"] is None
    passes(Run.objects.get())
    gates = member.get(f"/runs/{run.pk}")["gates"]
    assert (gates["verdict"], [gate["family"] for gate in gates["missing"]]) == ("CONCERNS", ["secrets"])
    assert [each["gates"] for each in member.get(f"/repos/{repository.pk}/gates/runs")["items"]] == [gates]
    assert member.get(f"/repos/{repository.pk}/gates/runs?phase=push")["items"] == []
