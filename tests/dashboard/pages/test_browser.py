"""The pages in Chromium. They share one module so that they share one browser."""

import pytest
from playwright.sync_api import expect

from dashboard.pages.runs import stream
from dashboard.repos.models import Repository
from dashboard.runs import planning
from dashboard.runs.models import Decision, Run
from tests.dashboard.pages.routes import ROUTES, make_world
from tests.dashboard.pages.scenes import MAKEFILE, MARKUP, WIDGET, passes, prints, ticked
from tests.support.browser import PHONE, assert_accessible, follow
from tests.support.dashboard import approved, executed, person, planned, read, registered
from tests.support.repositories import readme
from tests.support.runs import need_sandbox
from tests.support.site import PASSWORD
from tests.support.waiting import wait_until


@pytest.fixture
def plan(transactional_db, make_repo):
    return planned(registered(make_repo({"README.md": readme("echo one", "echo two", "echo three")})))


def numbered(first, last):
    return "".join(f"line {number}\n" for number in range(first, last + 1))


def log_of(page):
    return page.locator("#log-0 .line > span").all_text_contents()


def see_line(page, text):
    expect(page.locator("#log-0 .line:last-child > span")).to_have_text(text)


def test_from_the_first_admin_link_to_a_finished_run_with_live_output(site, new_page, make_repo):
    need_sandbox()
    # The command can't end until the test, having seen its first line, cancels it.
    source = make_repo({"README.md": readme("make test", "echo $((6 * 7)); sleep 200"), "Makefile": MAKEFILE})
    page = new_page()
    page.goto(site.first_admin_link)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    follow(page.get_by_role("button", name="Create admin"))
    page.get_by_label("Git URL").fill(str(source.root))
    follow(page.get_by_role("button", name="Register and preview"))
    expect(page.locator("#steps")).to_contain_text("make test")
    follow(page.get_by_role("button", name="Switch to declared"))
    follow(page.get_by_role("button", name="Approve and run 2 commands"))
    expect(page.locator("#log-1 .line > span")).to_have_text("42")
    expect(page.locator("#head-1")).to_contain_text("Running")
    follow(page.get_by_role("button", name="Cancel run"))
    expect(page.locator("h1")).to_have_text("Cancelled: passed 1 of 2")
    expect(page.locator("#head-1")).to_contain_text("Interrupted")
    expect(page.locator("#summary")).to_contain_text("admin cancelled it.")

    follow(page.get_by_role("button", name="Run again"))
    page.get_by_label("sleep 200").uncheck()
    follow(page.get_by_role("button", name="Approve and run 1"))
    expect(page.locator("h1")).to_have_text("Passed: 1 of 2")
    expect(page.locator("#head-0")).to_contain_text("Passed")
    expect(page.locator("#log-0 .line > span")).to_have_text(["no findings", "3 passed"])
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown report").click()
    assert "| `make test` | README.md:6 | ✅ pass" in download.value.path().read_text()
    assert "Traceback" not in site.log


def test_two_people_approve_the_same_batch(plan, visit):
    Repository.objects.update(required_approvals=2)
    first = visit(person("approver", "first"), f"/plans/{plan.pk}/")
    first.get_by_label("Note").fill("Read them all")
    follow(first.get_by_role("button", name="Approve 3 commands"))
    expect(first.locator("#decision")).to_contain_text("It waits for a second person")
    assert not Run.objects.exists()
    second = visit(person("approver", "second"), "/inbox/")
    follow(second.get_by_role("link", name="Read plan"))
    expect(second.locator("#decision")).to_contain_text("Read them all")
    second.get_by_role("button", name="Approve and run 3 commands").dblclick()
    expect(second.locator("#summary")).to_contain_text("approved by first and second")
    assert (Run.objects.count(), Decision.objects.count()) == (1, 2)


def test_ticks_made_while_one_is_being_saved_are_all_kept_with_the_focus_and_the_note(plan, visit):
    page, held = visit(person("approver"), f"/plans/{plan.pk}/"), []
    page.get_by_label("Note").fill("Not the first")
    page.route("**/choose/", lambda route: held.append(route), times=1)
    page.get_by_label("echo one").uncheck()
    wait_until(lambda: page.title() and held, "the request to be held")  # Playwright calls back only during a call.
    page.get_by_label("echo two").uncheck()
    expect(page.locator("#approve")).to_be_disabled()
    held[0].continue_()
    expect(page.locator("#approve")).to_have_text("Approve and run 1 command")
    expect(page.get_by_label("echo two")).to_be_focused()
    page.keyboard.press("Space")
    follow(page.get_by_role("button", name="Approve and run 2 commands"))
    page.wait_for_url("**/runs/*/")
    assert (ticked(plan), Decision.objects.get().note) == (["echo two", "echo three"], "Not the first")


def test_a_plan_that_is_being_read_turns_into_its_preview_without_a_reload(plan, visit):
    unread = planning.request_plan(person("member"), plan.repository)
    page = visit(person("approver"), f"/plans/{unread.pk}/")
    page.evaluate("window.sameDocument = true")
    page.wait_for_event("response", lambda response: response.status == 204)
    read(unread)
    expect(page.get_by_label("echo one")).to_be_checked()
    assert page.evaluate("window.sameDocument")


def test_enter_in_a_setting_saves_it_and_never_approves(plan, visit):
    page = visit(person("approver"), f"/plans/{plan.pk}/")
    page.get_by_text("Change source").click()
    page.get_by_label("Timeout").fill("45")
    page.keyboard.press("Enter")
    expect(page.locator(".facts")).to_contain_text("45 s a command")
    assert not Decision.objects.exists()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_without_scripts_what_is_ticked_is_shown_again_before_it_is_approved(plan, visit):
    page = visit(person("approver"), f"/plans/{plan.pk}/", java_script_enabled=False)
    page.get_by_label("echo two").uncheck()
    follow(page.get_by_role("button", name="Approve and run 3 commands"))
    assert not Run.objects.exists()
    follow(page.get_by_role("button", name="Approve and run 2 commands"))
    run = Run.objects.get()
    assert [row.command.text for row in run.batch.content.ticked] == ["echo one", "echo three"]
    prints(run, "some output\n")
    page.reload()
    follow(page.get_by_role("link", name="Open the whole output"))
    assert page.locator(".line > span").all_text_contents() == ["some output"]


def test_opened_midway_and_after_dropped_connections_every_line_shows_once_in_order(plan, visit, web, monkeypatch):
    run = approved(plan)
    prints(run, numbered(1, 700) + "line 7")
    page = visit(person("viewer"), f"/runs/{run.pk}/")
    see_line(page, "line 7")
    prints(run, "01\n")
    see_line(page, "line 701")

    web.stop()
    prints(run, numbered(702, 1500))
    monkeypatch.setattr(stream, "CONNECTION_SECONDS", 0)  # From here on, each connection ends after one update.
    web.start()
    see_line(page, "line 1500")
    for number in range(1501, 1506):
        prints(run, numbered(number, number))
    passes(run)
    expect(page.locator("h1")).to_contain_text("Passed")
    for gaps_left in (1, 0):
        page.locator(".gap").first.click()
        expect(page.locator(".gap")).to_have_count(gaps_left)
    assert log_of(page) == numbered(1, 1505).splitlines()


def test_output_looks_as_in_a_terminal_and_is_followed_until_the_reader_scrolls(plan, visit):
    run = approved(plan)
    page = visit(person("viewer"), f"/runs/{run.pk}/", viewport={"width": 900, "height": 500})
    prints(run, f"\x1b[1;32m{MARKUP}\x1b[0m\n 10%")
    see_line(page, "10%")
    prints(run, "\r100%\n")
    prints(run, "careful\n", "stderr")
    see_line(page, "careful")
    assert log_of(page) == [MARKUP, "100%", "careful"]
    expect(page.locator(".from-stderr")).to_contain_text("careful")
    expect(page.locator(".fg-2.bold")).to_have_css("font-weight", "700")
    expect(page.locator("h1")).to_have_text("Running")

    prints(run, numbered(4, 200))
    expect(page.get_by_text("line 200")).to_be_in_viewport()
    page.locator("#log-0").hover()
    page.mouse.wheel(0, -10_000)
    wait_until(lambda: page.evaluate("document.getElementById('log-0').scrollTop === 0"))
    prints(run, numbered(201, 300))
    see_line(page, "line 300")
    expect(page.get_by_text("line 300")).not_to_be_in_viewport()
    page.get_by_role("button", name="Follow the output").click()
    expect(page.get_by_text("line 300")).to_be_in_viewport()
    page.get_by_role("link", name="300", exact=True).click()
    expect(page.locator(".line:has(:target)")).to_have_text("300line 300")


def test_a_viewer_who_loses_access_is_told_so_and_asks_no_more(plan, visit, monkeypatch):
    monkeypatch.setattr(stream, "CONNECTION_SECONDS", 0)
    run = approved(plan)
    prints(run, "open\n")
    page = visit(person("viewer"), f"/runs/{run.pk}/")
    see_line(page, "open")
    with page.expect_navigation():
        Repository.objects.update(restricted=True)
    expect(page.locator("h1")).to_have_text("Nothing is here")


def test_a_tick_made_offline_says_that_it_was_not_saved(plan, visit):
    page = visit(person("approver"), f"/plans/{plan.pk}/")
    page.context.set_offline(True)
    page.get_by_label("echo one").uncheck()
    expect(page.get_by_role("alert")).to_contain_text("was not saved")
    page.context.set_offline(False)
    page.get_by_label("echo two").uncheck()
    expect(page.locator("#approve")).to_have_text("Approve and run 1 command")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_every_page_is_accessible_and_keeps_markup_as_text(visit, make_repo):
    need_sandbox()
    page = visit(person("admin"), "/")
    assert_accessible(page)
    source = make_repo(WIDGET, "gadget")
    repository = registered(source)
    failed = executed(approved(planned(repository)))
    planned(repository)
    source.git("branch", "<blink>branch")
    source.commit({"Makefile": MAKEFILE + "\techo more\n"})
    plans = [planned(repository, branch=branch) for branch in ("<blink>branch", "missing", "main")]
    unread = planning.request_plan(person("member"), repository, "next")
    routine = registered(make_repo({"README.md": readme("echo one")}, "routine"))
    passes(approved(planned(routine)))
    planned(routine)
    world = make_world(make_repo)
    paths = [route.path.format(**vars(world)) for route in ROUTES if route.post is None and route.is_page]
    paths += ["/nowhere/", f"/runs/{failed.pk}/", *(f"/plans/{plan.pk}/" for plan in (*plans, unread))]
    for path in paths:
        page.emulate_media(color_scheme="light")
        page.set_viewport_size({"width": 1280, "height": 800})
        page.goto(path)
        page.evaluate("document.querySelectorAll('main details:not(.menu)').forEach(fold => fold.open = true)")
        if path == f"/runs/{failed.pk}/":
            expect(page.locator("#log-1")).to_contain_text(MARKUP)
        assert_accessible(page)
        assert page.locator("main :is(img[src=x], script, blink)").count() == 0, path
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
        assert_accessible(page)


def test_a_typed_timeout_goes_with_the_click_on_approve(plan, visit):
    page = visit(person("approver"), f"/plans/{plan.pk}/")
    page.get_by_text("timeout or network").click()
    page.get_by_label("Timeout").fill("45")
    with page.expect_navigation():
        page.get_by_role("button", name="Approve and run 3 commands").click(delay=400)
    expect(page.locator("h1")).to_have_text("Queued")
    assert Run.objects.get().batch.settings.timeout == 45


def test_a_row_opens_when_it_starts_and_is_not_called_silent_above_its_background_output(plan, visit):
    run = approved(plan)
    page = visit(person("viewer"), f"/runs/{run.pk}/")
    prints(run, "")
    expect(page.locator("#row-0")).to_have_attribute("open", "")
    run.results.filter(position=0).update(status="pass", exit=0)
    page.reload()
    expect(page.locator("#verdict-0 .silent")).to_have_count(1)
    prints(run, "from the background\n")
    expect(page.locator("#log-0")).to_contain_text("from the background")
    expect(page.locator("#verdict-0 .silent")).to_be_hidden()
    expect(page.locator("#verdict-0 .meta")).to_be_visible()


def test_a_watched_run_that_fails_ends_with_only_its_failure_open(transactional_db, make_repo, visit):
    need_sandbox()
    source = make_repo({"README.md": readme("make test", "make tset"), "Makefile": MAKEFILE})
    run = approved(planned(registered(source)))
    page = visit(person("viewer"), f"/runs/{run.pk}/")
    page.wait_for_load_state("load")
    executed(run)
    expect(page.locator("#stuck")).to_contain_text("make tset")
    expect(page.locator("#log-0")).to_contain_text("3 passed")
    expect(page.locator("#row-0")).to_have_js_property("open", False)
    expect(page.locator("#row-1 .verdict")).to_be_visible()
