"""The site's navigation and a repository's tabs. A new page is one more entry."""

from dataclasses import dataclass

from dashboard.accounts.models import Role


@dataclass(frozen=True)
class Tab:
    label: str
    url_name: str
    role: str = Role.VIEWER


SITE_TABS = (
    Tab("Repositories", "home"),
    Tab("Inbox", "inbox", Role.APPROVER),
    Tab("Audit trail", "audit"),
    Tab("People", "people", Role.ADMIN),
    Tab("Settings", "settings", Role.ADMIN),
)
# Each of these URLs takes the repository's id.
REPOSITORY_TABS = (
    Tab("Overview", "repository"),
    Tab("Runs", "repository-runs"),
    Tab("Plans", "repository-plans"),
    Tab("Standing approvals", "repository-standing"),
    Tab("Secrets", "repository-secrets", Role.MEMBER),
    Tab("Settings", "repository-settings", Role.MEMBER),
)
SETTINGS_TABS = (
    Tab("Policy", "settings"),
    Tab("Host credentials", "host-credentials"),
    Tab("Workers", "workers"),
)
