"""Unattended checks and notifications: schedules, push webhooks and the outbox."""
