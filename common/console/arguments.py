"""The command line, and the types of its values."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from drawpoker.common.errors import BadInput
from drawpoker.common.protocol.limits import check_label
from drawpoker.common.text import quoted
from drawpoker.common.version import __version__


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: str) -> None:
        super().__init__(
            prog=prog,
            description=description,
            epilog="examples:\n" + examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or each new flag could break a script's abbreviation
        )
        self.add_argument("--version", action="version", version=f"{prog} {__version__}")

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see --help)")


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    """Return an argument type for a whole number in a range."""

    def parse(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            number = least - 1
        if number < least or (most is not None and number > most):
            span = f", {least} or more" if most is None else f" from {least} to {most}"
            raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number{span}")
        return number

    return parse


def duration(text: str) -> float:
    return amount(text, "seconds")


def amount(text: str, unit: str = "a number") -> float:
    try:
        number = float(text)
    except ValueError:
        number = -1
    if not 0 <= number <= 1_000_000:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not {unit}, from 0 to 1000000")
    return int(number) if number == int(number) else number


def label_up_to(limit: int) -> Callable[[str], str]:
    def parse(text: str) -> str:
        try:
            return check_label(text, limit)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse
