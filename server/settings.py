"""Every limit of the dealer, with its default. Times are in seconds."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Settings:
    seed: int | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    hands: int = 1
    fixed_hands: bool = False
    matches: int | None = None
    spectators: bool = False
    is_club: bool = False

    turn_seconds: float = 120  # 0: no clock
    grace_seconds: float = 30  # 0: a drop forfeits at once
    restart_seconds: float = 0  # for which clients should wait for us to be started again
    idle_seconds: float = 300  # 0: no limit
    linger_seconds: float = 2  # for a dismissed peer to read why
    guess_seconds: float = 0.5  # what a wrong password costs its address
    talk_seconds: float = 2  # for each line said, beyond a burst
    challenge_seconds: float = 60
    handshake_seconds: float = 5  # to begin a TLS handshake, and again to finish it

    max_connections: int = 12_000  # half as many tables are held with both players away
    max_per_address: int = 256
    max_new_names: int = 50  # at a club, from one address in a day
    max_errors: int = 50
    batches_writes: bool = True  # with a single table, that only adds a turn of the loop
    lines_at_once: int = 4  # of one peer, in one turn of the loop
    max_unread_bytes: int = 65_536
    flood_lines: int = 5_000  # without a move, within flood_seconds
    flood_seconds: float = 10
    talk_burst: int = 5
    max_returns: int = 100  # of one seat, within one turn
    max_endings: int = 10_000  # finished seats kept for a late `resume`
