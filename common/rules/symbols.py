"""Turn the many Unicode spellings of a rank, a suit or a card into one."""

import re
import unicodedata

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
