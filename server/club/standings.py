"""Keep each member's rated moves or results, and the standings that follow from them."""

from collections.abc import Iterable
from typing import Any

from drawpoker.common.advice.review import is_enough
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.score import Totals
from drawpoker.common.stats import Estimate
from drawpoker.server.club.database import Database, transaction
from drawpoker.server.club.ratings import (
    LADDER_MATCHES_THAT_COUNT,
    MOVES_THAT_COUNT,
    Result,
    skill_from,
    strengths,
)

_CHOSEN_MATCHES_THAT_COUNT = 5  # of each pair of bots
_HANDS_FOR_EACH_GIVEN_UP = 3  # or a person could leave whenever the cards are hard
_ONE = "game = :game AND member = :member"


class Standing:
    """One member's, in one game."""

    def __init__(self, db: Database, game: str, member: str) -> None:
        self._db = db
        self._game = game
        self._member = member

    def add_hand(self) -> None:
        self._update("hands = hands + 1")

    def add_moves(self, place: int, hand: int, costs: Iterable[float]) -> None:
        rows = [(self._member, self._game, place, hand, cost) for cost in costs]
        self._db.executemany("INSERT INTO moves VALUES (NULL, ?, ?, ?, ?, ?)", rows)

    def add_match(self, totals: Totals, time: str) -> None:
        changes = """matches = matches + 1, matches_won = matches_won + :won,
            given_up = given_up + :forfeits, last_played = :time"""
        self._update(changes, won=totals.matches_won, forfeits=totals.forfeits, time=time)

    def rate(self, place: int) -> Fields | None:
        """Work a person's skill out afresh. Return it, with what this match did to it."""
        rows = self._run(
            f"SELECT id, place, hand, cost FROM moves WHERE {_ONE} ORDER BY id DESC LIMIT :most",
            most=MOVES_THAT_COUNT,
        )
        moves = [((match, hand), cost) for _, match, hand, cost in rows]
        if not (skill := skill_from(self._game, moves)):
            return None
        self._run(f"DELETE FROM moves WHERE {_ONE} AND id < :oldest", oldest=rows[-1][0])
        query = f"SELECT figure, hands, given_up FROM standings WHERE {_ONE}"
        ((before, hands, given_up),) = self._run(query)
        is_choosy = hands < _HANDS_FOR_EACH_GIVEN_UP * given_up
        self.set_figure(skill, is_provisional := is_choosy or not is_enough(hands, len(moves)))
        in_match = skill_from(self._game, [move for move in moves if move[0][0] == place])
        return {
            "game": self._game,
            "skill": skill.value,
            "interval": skill.interval,
            "hands": hands,
            "provisional": is_provisional,
            "before": before,
            "in_match": in_match and in_match.value,
        }

    def set_figure(self, figure: Estimate, is_provisional: bool) -> None:
        self._run(
            f"""UPDATE standings SET figure = :figure, low = :low, high = :high,
            is_provisional = :is_provisional WHERE {_ONE}""",
            figure=figure.value,
            low=figure.low,
            high=figure.high,
            is_provisional=is_provisional,
        )

    def forget_old_results(self, other: str) -> None:
        """So a better version of a bot rises. No match of its own choice displaces the club's."""
        ladder = "is_ladder AND :member IN (one, two)"
        chosen = "NOT is_ladder AND :member IN (one, two) AND :other IN (one, two)"
        for which, kept in (
            (ladder, LADDER_MATCHES_THAT_COUNT),
            (chosen, _CHOSEN_MATCHES_THAT_COUNT),
        ):
            self._run(
                f"""DELETE FROM results WHERE place IN (SELECT place FROM results
                WHERE game = :game AND {which} ORDER BY place DESC LIMIT -1 OFFSET :kept)""",
                other=other,
                kept=kept,
            )

    def _update(self, changes: str, **values: object) -> None:
        self._run("INSERT OR IGNORE INTO standings (game, member) VALUES (:game, :member)")
        self._run(f"UPDATE standings SET {changes} WHERE {_ONE}", **values)

    def _run(self, statement: str, **values: object) -> list[Any]:
        values |= {"game": self._game, "member": self._member}
        return self._db.execute(statement, values).fetchall()


def add_result(db: Database, place: int, game: str, result: Result) -> None:
    db.execute(
        """INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (place) DO UPDATE SET
        hands = hands + excluded.hands, edges = edges + excluded.edges,
        squares = squares + excluded.squares""",
        [place, game, *result],
    )


def rate_bots(db: Database, game: str) -> None:
    rows = db.execute(
        "SELECT one, two, is_ladder, hands, edges, squares FROM results WHERE game = ?", [game]
    )
    if found := strengths(game, [Result(*row) for row in rows]):
        with transaction(db):
            for bot, strength in found.items():
                Standing(db, game, bot).set_figure(*strength)
