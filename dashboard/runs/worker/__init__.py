"""What a Celery worker does: it reads plans and executes runs."""
