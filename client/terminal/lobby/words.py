"""What the club says, in words. A bad field raises one of `fields.MALFORMED`."""

import shlex
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from drawpoker.client.net.club import Challenge
from drawpoker.client.watch.board import short_score
from drawpoker.client.watch.match_view import MatchView
from drawpoker.client.watch.ranking import LONGEST_NAME, ranking_rows
from drawpoker.common.advice.review import LEAST_HANDS
from drawpoker.common.advice.review_text import unit_of
from drawpoker.common.console.columns import clip, tabulate
from drawpoker.common.protocol.fields import read_count, read_text, read_whole
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.text import counted

_DECLINED: dict[str | None, str] = {
    "absent": "{} is not here. Type who to see who is.",
    "busy": "{} is playing someone else.",
    "expired": "{} has not answered.",
    "left": "{} has left.",
    "other_game": "{} does not play that game.",
    "too_many": "Too many of your challenges have led to no match. Try {} again later.",
    "withdrawn": "The challenge is withdrawn.",
}
_SKILL = "Skill comes from the moves, and not from the luck. Best play is 100, and a novice 50."


class Present(NamedTuple):
    name: str
    is_bot: bool
    state: str
    game: str | None  # for which anyone may meet them, or which they play
    match: int | None
    opponent: str | None
    games: Sequence[str]  # a bot's

    @classmethod
    def of(cls, fields: Fields) -> "Present":
        game, opponent = (
            fields.get(key) and read_text(fields[key]) for key in ("game", "opponent")
        )
        match = fields.get("match") and read_count(fields["match"])
        name, state = read_text(fields["name"]), read_text(fields["state"])
        games = [*map(read_text, fields.get("games", ()))]
        return cls(name, fields["bot"] is True, state, game, match, opponent, games)

    @property
    def doing(self) -> str:
        if self.opponent:
            return f"plays {clip(self.opponent, LONGEST_NAME)}"
        if self.state == "waiting":
            return f"waits for {self.game}" if self.game else "is arranging a match"
        return "is free"


def present_rows(players: Sequence[Present], own: str) -> list[str]:
    rows = [
        [
            clip(one.name, LONGEST_NAME) + " (bot)" * one.is_bot + " (you)" * (one.name == own),
            one.doing,
        ]
        for one in players
    ]
    return tabulate(rows, left=(0, 1)).split("\n") if rows else []


def terms_text(challenge: Challenge) -> str:
    hands = counted(challenge.hands, "hand")
    return f"{hands} of {challenge.game}{'' if challenge.rated else ', unrated'}"


def declined_text(name: str, cause: str | None) -> str:
    return _DECLINED.get(cause, "{} has declined.").format(name)


def rating_text(rating: Fields) -> str:
    skill, (low, high), before = rating["skill"], rating["interval"], rating["before"]
    text = f"Your skill in {read_text(rating['game'])}: {skill:.0f} ({low:.0f} to {high:.0f})"
    if before is not None:
        change = "up from" if skill > before else "down from"
        text += ", as before" if round(before) == round(skill) else f", {change} {before:.0f}"
    if before is not None and rating["in_match"] is not None:
        text += f". In that match alone it was {rating['in_match']:.0f}"
    if rating["provisional"] and rating["hands"] >= LEAST_HANDS:
        text += ". You are ranked once you have played more of your hands out"
    elif rating["provisional"]:
        text += f". You are ranked after {LEAST_HANDS} hands, and have {rating['hands']:d}"
    return f"{text}."


def ranking_parts(ranking: Fields, first: int, is_short: bool, own: str) -> list[str]:
    people = ranking_rows(ranking["people"], first, is_short, own)
    parts = ["\n".join(people), _SKILL] if people else ["Nobody has played a rated match yet."]
    if bots := ranking_rows(ranking["bots"], first, is_short):
        unit = unit_of(ranking["game"])
        meaning = f"Strength is in {unit} in 100 hands, less luck, and expert has 0."
        parts += ["\n".join(["Members' bots", *bots]), meaning]
    return parts


def past_parts(past: Fields, is_short: bool) -> list[str]:
    if not past["matches"]:
        return ["There is no finished match."]
    rows = []
    for match in past["matches"]:
        one, two = (
            clip(read_text(name), 9 if is_short else LONGEST_NAME) for name in match["players"]
        )
        number = str(read_count(match["match"]))
        score = short_score(match)
        if match["reason"] != "complete":
            score = ("stopped", "won : left", "left : won")[read_whole(match["winner"], 0, 2)]
        time = f"{datetime.fromisoformat(match['time']).astimezone():%Y-%m-%d %H:%M}"
        rest = [read_text(match["game"]), time, "" if match.get("rated") else "unrated"]
        rows.append([number, one, score, two, *([] if is_short else rest)])
    return [tabulate(rows, left=(3, 4, 5, 6)), "Type replay and a number to see its hands."]


def replay_parts(replayed: Fields) -> list[str]:
    """Return the match's heading, and then each hand."""
    view = MatchView(read_count(replayed["match"]))
    parts = [view.take({**replayed, "type": "watching"}) or ""]
    for fields in replayed["messages"]:
        if line := view.take(fields):
            parts += [line] if fields["type"] == "deal" else [f"{parts.pop()}\n  {line}"]
    return parts if replayed["more"] else [*parts, view.take({**replayed, "type": "end"}) or ""]


def key_parts(address: str, name: str, key: str) -> list[str]:
    return [
        f"To be {name} on another machine, run this there, and paste your key when it asks:",
        f"  poker-client {address} --name {shlex.quote(name)} --member-key",
        "Anyone who has the key can play as you. It is:",
        key,
    ]
