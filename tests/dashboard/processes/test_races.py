"""Simultaneous requests to a real server, on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import wait_until


def at_once(site, *requests):
    """The status and text of each (path, body, token), all sent at the same moment."""
    barrier = threading.Barrier(len(requests))

    def post(request):
        barrier.wait()
        return site.request("POST", f"/api/v1{request[0]}", *request[1:])

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(post, requests))


@pytest.mark.parametrize("set_up", ["small", "large"])
def test_of_simultaneous_decisions_one_wins_and_the_batch_runs_at_most_once(request, set_up, declaring):
    site = request.getfixturevalue(set_up)
    site.start()
    other = site.add_user("approver", "approver")
    repo = site.register(declaring("echo once"))

    plan = site.plan(repo)
    yes = (f"/plans/{plan['id']}/approve", {"digest": plan["digest"]})
    answers = at_once(site, *[(*yes, token) for token in (site.token, other) * 3])
    assert sorted(status for status, _ in answers) == [201] + [409] * 5
    assert all("already approved by" in text for status, text in answers if status == 409)

    plan = site.plan(repo)
    yes = (f"/plans/{plan['id']}/approve", {"digest": plan["digest"]})
    (approval, _), (decline, _) = at_once(site, (*yes, site.token), (f"/plans/{plan['id']}/decline", {}, other))
    assert [approval, decline].count(409) == 1

    plan = site.plan(repo)
    yes = (f"/plans/{plan['id']}/approve", {"digest": plan["digest"]})
    (late, _), (change, _) = at_once(site, (*yes, site.token), (f"/plans/{plan['id']}/batches", {"timeout": 9}, other))
    assert sorted([late, change]) == [201, 409]

    runs = site.api("/runs")["items"]
    assert len(runs) == 1 + (approval == 201) + (late == 201)
    for run in runs:
        assert site.wait_for(f"/runs/{run['id']}", "finished")["outcome"] == "passed"
    assert site.run("audit", "export").count("run.started") == len(runs)
    site.run("audit", "verify")


def test_a_repository_is_removed_while_its_run_prints(large, declaring):
    large.start()
    repo = large.register(declaring("true", "for i in $(seq 9999); do echo $i; sleep 0.01; done"))
    run = large.approve(large.plan(repo))
    wait_until(lambda: any(row["status"] == "pass" for row in large.api(f"/runs/{run}")["commands"]))
    assert large.request("DELETE", f"/api/v1/repos/{repo}")[0] == 204
