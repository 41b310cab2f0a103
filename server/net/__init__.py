"""Sockets: listening, one peer's limits, passwords and TLS."""
