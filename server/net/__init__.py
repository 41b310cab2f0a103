"""Sockets: listening, who has room, one peer's limits, the gate for strangers, and TLS."""
