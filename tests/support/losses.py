"""What a built-in bot's moves cost."""

import random

from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.client.practice.lines import RecordLine
from drawpoker.common.advice.judge import judge_hand
from drawpoker.common.advice.review import review_hand
from drawpoker.common.match.events import HandEnded


def recorded_hands(name, game, hands, seed=1):
    """Return the lines of a record, as if the bot were a person who played expert."""
    random.seed(seed)
    events = play_locally(seeded_match(game, hands, seed), [BOTS[name], BOTS["expert"]])
    records = (event.record() for event in events if isinstance(event, HandEnded))
    return [RecordLine("hand", 0, game, judge_hand(game, one, 1), "expert") for one in records]


def reviewed(game, record, seat, where):
    return review_hand(game, record, seat, where, judge_hand(game, record, seat))
