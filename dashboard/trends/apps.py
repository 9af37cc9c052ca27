from django.apps import AppConfig


class TrendsConfig(AppConfig):
    name = "dashboard.trends"

    def ready(self) -> None:
        from dashboard.runs.signals import run_ended
        from dashboard.trends.tracking import follow

        run_ended.connect(follow)
