"""poker-hand."""

import argparse
import json
import os
import sys

from drawpoker.client.hand import output
from drawpoker.client.hand.line import Wanted, read_cards
from drawpoker.client.hand.reading import MIXED_SUITS, HandFile
from drawpoker.common.console.arguments import Parser, whole_number
from drawpoker.common.console.run import run
from drawpoker.common.console.style import Style
from drawpoker.common.errors import BadInput, warn
from drawpoker.common.rules.cards import card_name, codes
from drawpoker.common.rules.ranking import showdown_order
from drawpoker.common.rules.shuffle import classic_deck, deal_hands, shuffle_deck

_PROG = "poker-hand"
_CLASSIC = ("classic", "classic-scaled")
_DESCRIPTION = """\
Name a card, rank five, compare two hands, or advise on a draw.
Write a card as QH, 10h, "Queen of Hearts", with a suit symbol, or as a number from 0 to 51."""
_EXAMPLES = """\
  poker-hand 29
  poker-hand AS AH 5D 5C 6H
  poker-hand AS AH 5D 5C 6H vs AC AD 5S 5H 4C
  poker-hand --advise KC QH 5D 4D 2H
  poker-hand --seed 42 --both
  poker-hand --file hands.csv --json"""


def _answer(cards: list[int], args: argparse.Namespace) -> str:
    drew = args.opponent_drew
    if args.json:
        return json.dumps(
            output.advice_as_json(cards, drew) if args.advise else output.as_json(cards)
        )
    if args.file is not None:
        return output.advice_in_one_line(cards, drew) if args.advise else output.in_one_line(cards)
    style = Style.of(sys.stdout)
    if args.advise:
        hand = showdown_order(cards)
        return f"{style.hand(hand, new=())}\n\n{output.advice_text(hand, drew, style)}"
    return output.in_full(cards, style)


def _answer_file(args: argparse.Namespace) -> int:
    conversing = not os.path.isfile(args.file)  # a program may wait for each answer
    wanted = Wanted((5,) if args.advise else (5, 10), args.separate_decks)
    hands = HandFile(args.file, wanted, lambda message: warn(_PROG, message))
    for cards in hands:
        print(_answer(cards, args), flush=conversing)
    return 2 if hands.faulty else 0


def _given_cards(args: argparse.Namespace) -> list[int]:
    wanted = Wanted((5,) if args.advise else (1, 5, 10), args.separate_decks)
    try:
        reading = read_cards(" ".join(args.cards), wanted)
    except ValueError as error:
        raise BadInput(str(error)) from None
    for doubt in reading.doubts:
        warn(_PROG, doubt)
    if reading.suitless:
        warn(_PROG, MIXED_SUITS)
    return reading.cards


def _deck(args: argparse.Namespace) -> list[int]:
    if args.rng in _CLASSIC:
        return classic_deck(args.seed, scaled=args.rng == "classic-scaled")
    if args.seed is None and not args.deck:
        warn(_PROG, "no cards were given, so these are dealt at random; --file - reads a pipe")
    return shuffle_deck(args.seed)


def _check(args: argparse.Namespace) -> None:
    deals = args.seed is not None or args.deck or args.rng or args.both
    if sum(map(bool, (args.cards, args.file is not None, deals))) > 1:
        raise BadInput(
            "give cards, or --file, or --seed, --deck, --both and --rng; not two of those"
        )
    if args.rng in _CLASSIC and args.seed is None:
        raise BadInput(f"--rng {args.rng} needs --seed")
    if args.advise and (args.deck or args.both):
        raise BadInput(f"--advise needs five cards, not {'--deck' if args.deck else '--both'}")
    if args.deck and args.both:
        raise BadInput("give --deck or --both, not the two together")
    if args.separate_decks and not args.cards and args.file is None:
        raise BadInput("--separate-decks goes with cards or --file")
    if args.opponent_drew is not None and not args.advise:
        raise BadInput("--opponent-drew goes with --advise")


def _main(args: argparse.Namespace) -> int:
    _check(args)
    if args.file is not None:
        return _answer_file(args)
    if args.cards:
        cards = _given_cards(args)
    else:
        deck = _deck(args)
        if args.deck:
            text = "\n".join(f"{card:2}  {card_name(card)}" for card in deck)
            print(json.dumps({"cards": codes(deck), "numbers": deck}) if args.json else text)
            return 0
        first, second = deal_hands(deck)
        cards = first + second if args.both else first
    print(_answer(cards, args))
    return 0


def main() -> None:
    parser = Parser(_PROG, _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    add("cards", nargs="*", metavar="CARD", help="one, five or ten; with none, it deals five")
    add("--advise", action="store_true", help="show the best cards to exchange")
    add(
        "--opponent-drew",
        type=whole_number(0, 5),
        metavar="N",
        help="with --advise, if you know it",
    )
    add("--seed", type=whole_number(0), metavar="N", help="deal as poker-server --seed N does")
    add("--deck", action="store_true", help="print all 52 cards of the shuffled deck")
    add("--both", action="store_true", help="deal both players' hands and name the winner")
    add("--rng", choices=["dealer", *_CLASSIC], help="classic: the old C library generator")
    add("--separate-decks", action="store_true", help="let two hands share a card")
    add("--file", metavar="PATH", help="five or ten cards a line; - for standard input")
    add("--json", action="store_true", help="print an object for each answer")
    run(parser, _main)
