from django.urls import URLPattern, URLResolver, include, path

from dashboard.pages import home, inbox, site_settings
from dashboard.pages import gates, preflight, runner
from dashboard.pages.plans import deciding, preview, source, standing
from dashboard.pages.repositories import history, overview, registering, requesting, secrets, settings
from dashboard.pages.runs import downloads, output, page, stream
from dashboard.pages.trends import badge, command

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("changes/", home.changes, name="changes"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/approve/", inbox.approve, name="approve-together"),
    path("repos/new/", registering.register, name="register"),
    path("repos/new/list/", registering.register_list, name="register-list"),
    path("repos/check-all/", requesting.check_all, name="check-all"),
    path("repos/<int:pk>/", overview.overview, name="repository"),
    path("repos/<int:pk>/badge.svg", badge.badge, name="badge"),
    path("repos/<int:pk>/commands/<int:command_id>/", command.command_page, name="command"),
    path("repos/<int:pk>/commands/<int:command_id>/unmark/", command.unmark, name="unmark-known"),
    path("repos/<int:pk>/runs/", history.runs, name="repository-runs"),
    path("repos/<int:pk>/plans/", history.plans, name="repository-plans"),
    path("repos/<int:pk>/plans/new/", requesting.request_plan, name="request-plan"),
    path("repos/<int:pk>/gates/", gates.gates, name="repository-gates"),
    path("repos/<int:pk>/preflight/", preflight.history, name="repository-preflights"),
    path("repos/<int:pk>/preflight/<int:number>/", preflight.findings, name="preflight"),
    path("repos/<int:pk>/runner/", runner.runner, name="repository-runner"),
    path("repos/<int:pk>/runner/file/", runner.download, name="runner-file"),
    path("repos/<int:pk>/standing/", standing.standing_approvals, name="repository-standing"),
    path("repos/<int:pk>/secrets/", secrets.secrets, name="repository-secrets"),
    path("repos/<int:pk>/secrets/credential/", secrets.set_credential, name="set-credential"),
    path("repos/<int:pk>/secrets/credential/remove/", secrets.remove_credential, name="remove-credential"),
    path("repos/<int:pk>/secrets/variables/", secrets.set_variable, name="set-variable"),
    path("repos/<int:pk>/secrets/variables/<slug:name>/remove/", secrets.remove_variable, name="remove-variable"),
    path("repos/<int:pk>/settings/", settings.settings, name="repository-settings"),
    path("repos/<int:pk>/settings/remove/", settings.remove, name="remove-repository"),
    path("plans/<int:pk>/", preview.preview, name="plan"),
    path("plans/<int:pk>/source/", source.source, name="plan-source"),
    path("plans/<int:pk>/choose/", deciding.choose, name="choose-batch"),
    path("plans/<int:pk>/approve/", deciding.approve, name="approve-plan"),
    path("plans/<int:pk>/decline/", deciding.decline, name="decline-plan"),
    path("plans/<int:pk>/standing/", standing.grant, name="grant-standing"),
    path("standing/<int:pk>/sign/", standing.sign, name="sign-standing"),
    path("standing/<int:pk>/revoke/", standing.revoke, name="revoke-standing"),
    path("runs/<int:pk>/", page.run_page, name="run"),
    path("runs/<int:pk>/stream/", stream.stream, name="run-stream"),
    path("runs/<int:pk>/output/<int:position>/", output.output, name="run-output"),
    path("runs/<int:pk>/log/", downloads.log, name="run-log"),
    path("runs/<int:pk>/report.<slug:ending>", downloads.report, name="run-report"),
    path("runs/<int:pk>/cancel/", page.cancel, name="cancel-run"),
    path("runs/<int:pk>/again/", page.again, name="run-again"),
    path("settings/", site_settings.policy, name="settings"),
    path("settings/credentials/", site_settings.host_credentials, name="host-credentials"),
    path("settings/credentials/<int:pk>/remove/", site_settings.remove_host_credential, name="remove-host-credential"),
    path("settings/workers/", site_settings.workers, name="workers"),
    path("", include("dashboard.pages.people.urls")),
]
