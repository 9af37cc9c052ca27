from tests.dashboard.trends.histories import History


def test_a_program_follows_a_failure_from_the_list_to_its_mark(caller):
    who, widget = caller("approver"), History.of("widget")
    passed = widget.run({"make test": "pass", "ls": "excluded"}, commit="a" * 40)
    failed = widget.run({"make test": "project", "ls": "excluded"}, commit="a" * 40)
    widget.run({"make test": "pass", "ls": "excluded"}, state="lost", error="The worker died.")
    repo = f"/repos/{widget.repository.pk}"
    (trend,) = who.get("/trends")["items"]
    assert trend == who.get(f"{repo}/trend")
    assert (trend["health"], trend["passed"], trend["total"], trend["run"]) == ("failing", 0, 2, failed.pk)
    points = [(at["mark"], at["passed"], at["failed"], at["apart"]) for at in who.get(f"{repo}/trend/runs")["items"]]
    assert points == [("apart", 0, 0, 1), ("fail", 0, 1, 0), ("pass", 1, 0, 0)]

    (change,) = who.get("/trends/changes")["items"]
    assert change in who.get(f"{repo}/commands")["items"]
    command = f"{repo}/commands/{change['id']}"
    assert who.get(command)["flakes"] == [{"commit": "a" * 40, "passes": 1, "failures": 1}]
    first_page = who.get(f"{command}/results?limit=2")
    assert [result["mark"] for result in first_page["items"]] == ["apart", "fail"]
    assert [result["run"] for result in who.get(f"{command}/results?after={first_page['next']}")["items"]] == [
        passed.pk
    ]

    assert who("PUT", f"{command}/known", {"note": "Upstream", "days": 3})["known"]["by"] == "approver"
    assert who.get(f"{repo}/trend")["health"] == "known"
    assert who("DELETE", f"{command}/known")["state"] == "failing"


def test_a_branch_without_runs_has_an_empty_trend(caller):
    who, widget = caller("viewer"), History.of("widget")
    key = widget.run({"ls": "pass"}).results.get().command.key
    repo = f"/repos/{widget.repository.pk}"
    assert who.get(f"{repo}/trend?branch=next")["health"] == "never-checked"
    assert who.get(f"{repo}/commands?branch=next")["items"] == who.get(f"{repo}/trend/runs?phase=final")["items"] == []
    who("GET", f"{repo}/commands/{key}?branch=next", expect=404)
