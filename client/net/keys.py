"""A member's keys, format 1: a line of JSON for each club and name, of which the last counts."""

import json
import os
from contextlib import closing
from typing import NamedTuple

from drawpoker.client.errors import PokerError
from drawpoker.common.errors import cause
from drawpoker.common.files import LineLog, make_private_folder, read_lines, users_folder
from drawpoker.common.protocol.fields import MALFORMED, from_hex, read_text, read_whole
from drawpoker.common.protocol.framing import to_json
from drawpoker.common.protocol.limits import name_key

KEYS_FORMAT = 1


class Membership(NamedTuple):
    address: str
    dealer: str  # its key, or for one with a certificate from an authority, its address
    name: str
    key: str
    is_bot: bool
    is_accepted: bool  # it is written before it is sent, or the answer could be lost with it


class Keys:
    """Those for the dealer at one address."""

    def __init__(self, address: str, dealer: str) -> None:
        self.path = os.path.join(users_folder("XDG_DATA_HOME", "share"), "keys.jsonl")
        self._address = address
        self._dealer = dealer
        lines = read_lines(self.path) if os.path.exists(self.path) else ()
        self._all = [self._read(number, line) for number, line in lines]
        self._own = [one for one in self._all if one.dealer == dealer]

    @property
    def earlier_dealer(self) -> str | None:
        """The club that we know at this address, if this dealer is a stranger."""
        known = [one.dealer for one in self._all if one.address == self._address]
        return known[-1] if known and not self._own else None

    @property
    def last_name(self) -> str | None:
        names = [one.name for one in self._own if one.is_accepted and not one.is_bot]
        return names[-1] if names else None

    def key_for(self, name: str, is_bot: bool) -> str:
        if keys := [one.key for one in self._own if name_key(one.name) == name_key(name)]:
            return keys[-1]
        self.keep(name, key := os.urandom(32).hex(), is_bot, is_accepted=False)
        return key

    def keep(self, name: str, key: str, is_bot: bool, is_accepted: bool = True) -> None:
        new = Membership(self._address, self._dealer, name, key, is_bot, is_accepted)
        alike = [one for one in self._own if (one.name == name if is_bot else not one.is_bot)]
        if alike[-1:] == [new]:
            return
        fields = {"format": KEYS_FORMAT, "address": self._address, "dealer": self._dealer}
        more = {"name": name, "key": key, "bot": is_bot, "accepted": is_accepted}
        try:
            make_private_folder(os.path.dirname(self.path))
            with closing(LineLog(self.path)) as file:
                file.append_on_new_line(to_json(fields | more) + "\n")
                os.fsync(file.file.fileno())
        except OSError as error:
            raise PokerError(f"cannot keep your key in {self.path}: {cause(error)}") from None
        self._own.append(new)

    def _read(self, number: int, line: str | None) -> Membership:
        try:
            fields = json.loads(line or "")
            if read_whole(fields["format"], 1) > KEYS_FORMAT:
                raise PokerError(f"{self.path} is from a later release; upgrade drawpoker")
            address, dealer, name = (
                read_text(fields[key]) for key in ("address", "dealer", "name")
            )
            key = from_hex(fields["key"]).hex()
            return Membership(address, dealer, name, key, fields["bot"], fields["accepted"])
        except MALFORMED:
            why = f"line {number} of {self.path} is damaged; mend that line, or remove it"
            raise PokerError(why) from None
