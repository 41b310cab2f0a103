"""Bots: calling one, loading one, and three ways to seat one (remote, host and local)."""
