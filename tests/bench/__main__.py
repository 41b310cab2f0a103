"""The benchmarks: python -m tests.bench [NAME ...]. Linux only; see tests/bench/README.md."""

import argparse
import os
import platform

from drawpoker.server.net.sockets import raise_file_limit
from tests.bench import (
    advice,
    best_play,
    bots,
    classroom,
    club,
    encryption,
    exploit,
    grading,
    ladder,
    library,
    restarts,
    scale,
    soak,
    speed,
)

GROUPS = {
    "speed": [speed.hand_cost, scale.school, speed.contests, library.game, library.strength],
    "encryption": [encryption.memory, encryption.visits, encryption.handshakes],
    "bots": [bots.expert, best_play.winnings, bots.other_programs],
    "ladder": [ladder.bot_losses, ladder.tips],
    "grades": [best_play.against_matches],
    "intervals": [
        bots.coverage,
        bots.chip_coverage,
        bots.until_clear,
        grading.loss_coverage,
        grading.equal_tiers,
    ],
    "advice": [advice.chances],
    "exploit": [exploit.exploitability],
    "class": [classroom.twenty],
    "club": [club.killed, club.troubles, club.skills, club.crowded],
    "soak": [soak.storm, restarts.kills, scale.churn],
}


def main():
    measures = {measure.__name__: [measure] for group in GROUPS.values() for measure in group}
    choices = GROUPS | measures
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("names", nargs="*", default=["speed"], help=", ".join(choices))
    names = parser.parse_args().names
    if unknown := set(names) - set(choices):
        parser.error(f"no benchmark is called {unknown.pop()}")
    raise_file_limit(12_000)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    for name in names:
        for measure in choices[name]:
            for label, figure in measure():
                print(f"{label}: {figure}", flush=True)


main()
