from django.core.management.commands import flush

from tests.support.trail import unprotected


class Command(flush.Command):
    """Django empties every table after a transactional test, which the audit trail's triggers would refuse."""

    def handle(self, **options):
        with unprotected():
            super().handle(**options)
