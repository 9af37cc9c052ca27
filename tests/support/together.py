"""Real concurrency: each call gets a thread and a database connection, and all start at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from dashboard.errors import Refused


def together(*calls):
    """What each call returned, or its refusal. Needs `django_db(transaction=True)`."""
    start = Barrier(len(calls))

    def attempt(call):
        try:
            connection.ensure_connection()
            start.wait(30)
            return call()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(attempt, calls))
