"""--until-clear: stop a pairing as soon as its verdict is sure."""

from drawpoker.common.strategy.score import Deals
from drawpoker.server.contest.results import Pairing

DEALS_BETWEEN_LOOKS = 100  # fixed, so that where it stops does not depend on who ran faster


class Stopper:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._deals = Deals()
        self._counted = 0
        self._is_clear = False

    def is_clear(self) -> bool:
        legs = self._pairing.legs
        ready = min(len(leg.winners) for leg in legs)
        if ready < self._counted:  # a leg is being played again
            self._deals, self._counted = Deals(), 0
        while not self._is_clear and self._counted + DEALS_BETWEEN_LOOKS <= ready:
            self._deals.add(*legs, self._counted, self._counted + DEALS_BETWEEN_LOOKS)
            self._counted += DEALS_BETWEEN_LOOKS
            self._is_clear = self._pairing.is_clear(self._deals.outcome(running=True))
        return self._is_clear

    def trim(self) -> None:
        """Forget what was played beyond the look that settled it."""
        if self.is_clear():
            for leg in self._pairing.legs:
                leg.cut_to(self._counted)
