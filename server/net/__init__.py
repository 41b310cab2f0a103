"""Sockets: listening, one peer's limits, the gate for strangers, and TLS."""
