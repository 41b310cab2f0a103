"""Cut text into words, so that each card is one word with its rank first.

The patterns are compiled on first use, to keep the import quick.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

RANK = "(?:10|[2-9TJQKA])"
SUIT = "[SCDH♠♣♦♥]"
RANK_WORD = "(?:two|deuce|three|four|five|six|seven|eight|nine|ten|jack|queen|king|ace)"
SUIT_WORD = "(?:spade|club|diamond|heart)s?"
_JOINER = r"[-/\\_.+&*~=:<>·•・→。]"
# Besides separators: quotes, brackets, and the marks that make a suit an emoji.
_GAPS = "[\\s,;|、\"'`«»\u2018\u2019\u201c-\u201e()\\[\\]{}\ufe0e\ufe0f]+"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def spelled(pattern: str, word: str) -> bool:
    return _compiled(pattern).fullmatch(word) is not None


def is_mark(word: str) -> bool:
    """Tell whether one of the words that `card_words` returns is only punctuation."""
    return word in (":", "-")


def bare_words(text: str) -> list[str]:
    return [word for word in re.split(_GAPS, plain_text(text)) if word]


def card_words(text: str) -> list[str]:
    """Split `text` into words, parting cards that touch and joining a rank to its suit."""
    words = bare_words(text)
    # The usual case, quickly.
    if spelled(f"(?:(?:{RANK}{SUIT}|[0-9]++) )*+", " ".join([*words, ""])):
        return words
    pieces = [piece for word in words for piece in _pieces(word)]
    return _paired([card for word in with_names(pieces) for card in _cards_in(word)])


def with_names(words: Iterable[str]) -> list[str]:
    """Join the words of each name such as "Queen of Hearts"."""
    groups: list[list[str]] = []
    for word in filter(None, words):
        if groups and "of" in (word.lower(), groups[-1][-1].lower()):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [" ".join(group) for group in groups]


def _pieces(word: str) -> list[str]:
    """Cut a word at its punctuation. A colon stays as a mark, and so does any at either end."""
    parts = re.split(f"({_JOINER}+)", word)
    if not re.search(r"[^\W\d_]|[♠♣♦♥]", word) and any(parts[2::2]):
        return [word]  # -1, 1-3 and 2.5 are not cards 1, 2, 3 or 5
    pieces = []
    for place, part in enumerate(parts):
        if place % 2 == 0:
            pieces.append(part)
        elif ":" in part or "=" in part:
            pieces.append(":")
        elif not (parts[place - 1] and parts[place + 1]):
            pieces.append("-")
    return pieces


def _cards_in(word: str) -> list[str]:
    bare = word.rstrip("!?")
    if spelled(f"(?:{RANK}{SUIT})+", bare):
        return re.findall(RANK + SUIT, bare, re.IGNORECASE)
    if spelled(f"(?:{SUIT}{RANK})+", bare):
        return [rank + suit for suit, rank in re.findall(f"({SUIT})({RANK})", bare, re.IGNORECASE)]
    if name := re.fullmatch(f"({RANK_WORD}|{RANK})(?:of)?({SUIT_WORD}|[♠♣♦♥])", bare, re.I):
        return [f"{name[1]} of {name[2]}"]
    return [word]


def _paired(words: list[str]) -> list[str]:
    """Join a rank and a suit that stand side by side, in either order."""
    # After codes, "4 spades" is a remark.
    coded = any(spelled(RANK + SUIT, word) for word in words)
    ranks, suits = f"{RANK}|{RANK_WORD}", SUIT if coded else f"{SUIT}|{SUIT_WORD}"
    paired: list[str] = []
    for word in words:
        if paired and spelled(suits, word) and spelled(ranks, paired[-1]):
            paired[-1] = f"{paired[-1]} of {word}"
        elif paired and spelled(suits, paired[-1]) and spelled(ranks, word):
            paired[-1] = f"{word} of {paired[-1]}"
        else:
            paired.append(word)
    return paired


_LOOKALIKES = {
    "♠": "♤",
    "♣": "♧☘🍀",
    "♦": "♢◆◇◊⬥⬦⬧⬨🔶🔷🔸🔹",
    "♥": "♡❤❥❣🎔💓💖💗💙💚💛💜🖤🤍🤎🧡🩵🩶🩷",
    "10": "🔟",
    "A": "🅰",
}
_PLAIN = {symbol: plain for plain, symbols in _LOOKALIKES.items() for symbol in symbols}
# Unicode's deck has a Knight between the Jack and the Queen, which this game has not.
_PLAIN |= {
    chr(0x1F0A1 + 16 * row + column): f" {rank}{suit} "
    for row, suit in enumerate("SHDC")
    for column, rank in enumerate("A23456789TJ QK")
    if rank != " "
}


def _plain_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    kind = unicodedata.category(character)
    if kind == "Nd":
        return str(unicodedata.decimal(character))
    if kind == "Pd" or character == "\u2212":
        return "-"
    if kind == "Cf":  # invisible, and comes with pasted text
        return " " if character in "\ufeff\u200b" else ""
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) <= 4 else character  # some stand for a whole phrase


def plain_text(text: str) -> str:
    if text.isascii():
        return text
    # A character at a time: normalizing a string sorts its accents, in quadratic time.
    text = re.sub("\ufe0f?\u20e3", "", "".join(map(_plain_character, text)))
    # The mark that makes a suit an emoji ends a card, unless the suit comes first.
    return re.sub(
        r"(?<!\w)[♠♣♦♥][\w♠♣♦♥\ufe0e\ufe0f]*",
        lambda run: re.sub("[\ufe0e\ufe0f]", "", run[0]),
        text,
    )
