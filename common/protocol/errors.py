"""The dealer's refusals."""

FATAL_CODES = frozenset(
    {
        "line_too_long",
        "too_many_errors",
        "flooding",
        "idle",
        "replaced",
        "unsupported_protocol",
        "bad_password",
        "banned",
        "tls_required",
        "bad_upgrade",
        "server_full",
        "shutting_down",
    }
)
# What an answer gets when its turn has passed.
LATE_CODES = ("wrong_hand", "not_your_turn", "wrong_state")
TALK_CODES = ("too_much_talk", "nobody_listens")


class ProtocolError(Exception):
    """The other side's mistake, with the code that reports it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.fatal = code in FATAL_CODES
