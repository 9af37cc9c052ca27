from django.apps import AppConfig


class TrendsConfig(AppConfig):
    name = "dashboard.trends"

    def ready(self) -> None:
        from dashboard.runs.signals import branch_renamed, run_ended
        from dashboard.trends.tracking import follow, rename

        run_ended.connect(follow)
        branch_renamed.connect(rename)
