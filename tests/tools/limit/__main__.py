"""Solve the limit game and write its table: python -m tests.tools.limit [--check]

It needs numpy. With --check it only measures the table that ships, and holds it to the manual.

1. It sorts the 134,459 deals that differ by more than suit into 1,500 groups that draw alike, and
   the 7,462 final strengths into about 200.
2. For each number of cards to draw, it fixes which cards a deal keeps. It scores a final hand by
   the share of hands that it beats, cubed so that strong hands count most, and keeps the cards with
   the best average. A draw of one goes for a straight or a flush if it can. Other cards are
   sometimes better, most of all against a player who keeps all five.
3. It plays against itself for 8,000 rounds, shifting each decision towards the moves that did
   better. A rare spot learns as fast as a common one, so the advice holds on lines that `expert`
   never takes. The last betting round then gets 3,000 more rounds by itself.
4. Every move keeps a chance of about 1 in 5,000, so that the opponent has a range on any line.
   Costs and outlooks come from those ranges. `expert` itself leaves out moves with a chance under
   0.4%, and any move of the last round that costs over 0.25 chips.
"""

import re
import sys
from pathlib import Path

from tests.tools.limit import packing
from tests.tools.limit.learning import solve
from tests.tools.limit.model import Exact, Grouped, group_deals, group_finals
from tests.tools.limit.one_deck import counters_winnings
from tests.tools.limit.walks import BestResponse

DEAL_GROUPS, FINAL_GROUPS = 1500, 200
DEALS, DEALS_TO_CHECK = 2_000_000, 300_000  # against the card counter

MANUAL = Path(__file__).parents[3] / "common/README.md"


def main():
    exact, is_check = Exact(), sys.argv[1:] == ["--check"]
    if not is_check:
        grouped = Grouped(exact, group_deals(exact, DEAL_GROUPS), group_finals(exact, FINAL_GROUPS))
        packing.write(packing.members(exact, grouped, solve(grouped)))
    grouped, play = packing.read_play(exact)
    responses = [BestResponse(grouped, play, me, exact) for me in (1, 2)]
    deals = DEALS_TO_CHECK if is_check else DEALS
    won, doubt = (100 * chips for chips in counters_winnings(responses, deals))
    big, small = (100 * response.chips for response in responses)
    model = f"{(big + small) / 2:.2f}"
    print(f"With one deck, a card counter wins {won:.1f} ± {doubt:.1f} chips per 100 hands.")
    print(f"With a deck each, the best response wins {model}.")
    print(f"That is {big:+.2f} as the big blind, and {small:+.2f} as the small.")
    stated = re.findall(r"wins \*\*([0-9.]+)\*\*", " ".join(MANUAL.read_text("utf-8").split()))
    if len(stated) != 2 or abs(float(stated[0]) - won) > 2 * doubt or stated[1] != model:
        sys.exit("common/README.md gives other figures")


main()
