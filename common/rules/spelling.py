"""Cut text into words, so that each card is one word with its rank first."""

import re
from collections.abc import Iterable

RANK = "(?:10|[2-9TJQKA])"
SUIT = "[SCDH♠♣♦♥]"
RANK_WORD = "(?:two|deuce|three|four|five|six|seven|eight|nine|ten|jack|queen|king|ace)"
SUIT_WORD = "(?:spade|club|diamond|heart)s?"
_GAPS = "[\\s,;|\"'`\u2018\u2019\u201c\u201d()\\[\\]{}]+"
_JOINERS = "[-/\\\\_.+&*~=:<>!\u2013\u2014]+"

# The last two characters only say whether a suit is drawn as an emoji.
_PLAIN: dict[int, int | str | None] = {**str.maketrans("♤♧♢♡❤", "♠♣♦♥♥", "\ufe0e\ufe0f")}
_PLAIN |= {0xFEE0 + code: code for code in range(0x21, 0x7F)}  # full-width ASCII
# Unicode's deck has a Knight between the Jack and the Queen, which this game has not.
_PLAIN |= {
    0x1F0A1 + 16 * row + column: f" {rank}{suit} "
    for row, suit in enumerate("SHDC")
    for column, rank in enumerate("A23456789TJ QK")
    if rank != " "
}


def spelled(pattern: str, word: str) -> bool:
    return re.fullmatch(pattern, word, re.IGNORECASE) is not None


def bare_words(text: str) -> list[str]:
    return [word for word in re.split(_GAPS, text.translate(_PLAIN)) if word]


def card_words(text: str) -> list[str]:
    """Split `text` into words, parting cards that touch and joining a rank to its suit."""
    words = bare_words(text)
    # The usual case, quickly.
    if spelled(f"(?:(?:{RANK}{SUIT}|[0-9]++) )*+", " ".join([*words, ""])):
        return words
    pieces = [piece for word in words for piece in _pieces(word)]
    words = _paired([card for word in with_names(pieces) for card in _cards_in(word)])
    # AS - KS - QS. Between numbers, a dash could be a range or a sign.
    if all(spelled(_JOINERS, word) for word in words[1::2]) and not any(map(str.isdigit, words)):
        return words[::2]
    return words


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
    """Cut a word at its punctuation. But -1, 1-3 and 2.5 are not cards 1, 2, 3 or 5."""
    has_letters = re.search(r"[^\W\d_]|[♠♣♦♥]", word)
    return re.split(_JOINERS, word) if has_letters else [word]


def _cards_in(word: str) -> list[str]:
    if spelled(f"(?:{RANK}{SUIT})+", word):
        return re.findall(RANK + SUIT, word, re.IGNORECASE)
    if spelled(f"(?:{SUIT}{RANK})+", word):
        return [rank + suit for suit, rank in re.findall(f"({SUIT})({RANK})", word, re.IGNORECASE)]
    return [word]


def _paired(words: list[str]) -> list[str]:
    """Join a rank and a suit that stand side by side, in either order."""
    ranks, suits = f"{RANK}|{RANK_WORD}", f"{SUIT}|{SUIT_WORD}"
    paired: list[str] = []
    for word in words:
        if paired and spelled(suits, word) and spelled(ranks, paired[-1]):
            paired[-1] = f"{paired[-1]} of {word}"
        elif paired and spelled(suits, paired[-1]) and spelled(ranks, word):
            paired[-1] = f"{word} of {paired[-1]}"
        else:
            paired.append(word)
    return paired
