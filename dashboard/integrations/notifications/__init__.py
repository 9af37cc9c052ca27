"""Telling people what happened. Messages are written to an outbox, which the scheduler sends."""
