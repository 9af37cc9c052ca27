from django.apps import AppConfig


class IntegrationsConfig(AppConfig):
    name = "dashboard.integrations"

    def ready(self) -> None:
        from dashboard.integrations.notifications import announcing
        from dashboard.runs.signals import plan_waiting, run_ended

        plan_waiting.connect(announcing.announce_plan)
        run_ended.connect(announcing.announce_run)
