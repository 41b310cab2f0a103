"""The way to a dealer: its address, the socket, and checked messages."""
