"""The audit trail: who decided what, in a chain that shows any later change."""
