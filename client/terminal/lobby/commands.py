"""Understand what a member types in the lobby."""

from collections.abc import Collection
from typing import NamedTuple

from drawpoker.common.protocol.limits import MAX_HANDS, MAX_NAME, check_label, name_key
from drawpoker.common.rules.betting import VARIANTS

HELP = """\
Type one of these, then Enter:
  (nothing)   play whoever waits
  play NAME   ask a member or a bot
  again       ask your last opponent
  accept      or decline, a challenge
  watch NAME  see their match
  say TEXT    talk to the lobby
  who         everyone who is here
  top         the ranking
  games       yours, or games NAME
  replay 7    match 7, hand by hand
  review      your last match's moves
  more        a list's next page
  game limit  betting; or game draw
  block NAME  or unblock NAME
  key         for another machine
  rules       how to play
  q           leave

A challenge may name a game, a number of hands, and unrated, which allows hints:
  play Ben limit 30 hands unrated"""


class Wish(NamedTuple):
    name: str
    game: str | None = None
    hands: int | None = None
    is_rated: bool = True


def checked_name(text: str, command: str) -> str:
    try:
        return check_label(text, MAX_NAME)
    except ValueError:
        raise ValueError(f"type {command} and a name of up to {MAX_NAME} characters") from None


def read_wish(text: str, names: Collection[str]) -> Wish:
    """Read "Ben limit 30 unrated". One of `names`, such as "Team 7", is taken whole."""
    words, wish, keys = text.split(), Wish(""), set(map(name_key, names))
    while len(words) > 1 and name_key(" ".join(words)) not in keys:
        if (word := words[-1].lower()) in VARIANTS:
            wish = wish._replace(game=word)
        elif word in ("rated", "unrated"):
            wish = wish._replace(is_rated=word == "rated")
        elif word.isdecimal():
            if not 1 <= int(word) <= MAX_HANDS:
                raise ValueError(f"a match has from 1 to {MAX_HANDS:,} hands")
            wish = wish._replace(hands=int(word))
        elif word != "hands":
            break
        words.pop()
    return wish._replace(name=checked_name(" ".join(words), "play"))


def read_game(text: str) -> str:
    if text.lower() not in VARIANTS:
        raise ValueError("the games are draw, with no betting, and limit, with betting")
    return text.lower()


def read_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise ValueError("type replay and the number of a match; games lists them")
    return int(text)
