import json

import pytest

from tests.support.commands import call, refusal, run
from tests.support.peers import PATIENCE

ROWS = ["2H 9H 4H 5H 7H", "AS AH 5D 5C 6H AC AD 5S 5H 4C"]
ANSWERS = (
    "9H 7H 5H 4H 2H: Flush, Nine high\n"
    "AS AH 5C 5D 6H vs AC AD 5S 5H 4C: Player 1 wins (Six beats Four as next highest card)\n"
)


def hand(*args, **options):
    return call("poker-hand", *args, **options).stdout


def test_five_cards():
    assert run("poker-hand", 29).stdout == "Five of Diamonds\n"
    assert hand("2h;", "Queen", "of", "Hearts,25", "10♦", "5d").splitlines()[:6] == [
        "Ace of Clubs",
        "Queen of Hearts",
        "Ten of Diamonds",
        "Five of Diamonds",
        "Two of Hearts",
        "The rank of the hand is: Nothing (High Card)",
    ]


@pytest.mark.parametrize(
    ("cards", "verdict", "winner"),
    [("0 1 2 3 4 VS 13 14 15 16 17", "Tie", 0), ("0 1 2 3 4 14 15 16 17 18", "Player 2 wins", 2)],
)
def test_two_hands(cards, verdict, winner):
    assert verdict in hand(cards).splitlines()
    assert json.loads(hand(cards, "--json"))["winner"] == winner


def test_dealing():
    assert json.loads(hand("--seed", 42, "--json"))["cards"] == ["KC", "QH", "5D", "4D", "2H"]
    assert hand("--seed", 0) == hand("--seed", 0)
    assert hand("--deck") != hand("--deck")
    deck = hand("--deck", "--rng", "classic", "--seed", 42).splitlines()
    assert (len(set(deck)), deck[:2]) == (52, ["23  Queen of Clubs", "37  King of Diamonds"])


def test_advice_as_json():
    options = json.loads(hand("--advise", "--json", "KC QH 5D 4D 2H"))["options"]
    assert len(options) == 32
    assert options[0] == {
        **{"discard": ["5D", "4D", "2H"], "draws": 16215},
        **{
            "counts": [0, 2, 18, 0, 128, 281, 711, 6696, 8379],
            "win": pytest.approx(0.404, abs=1e-3),
        },
    }


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("52", "52 is not a card"),
        ("1S", '"1S" is not a card'),
        ("0 1 2 3", "got 4"),
        ("0 1 2 3 2S", "2S (Two of Spades) is repeated"),
        ("0 1 2 3 4 vs 4 5 6 7 8", "repeated"),
        ("0 1 2 3 vs 4 5 6 7 8 9", "five cards on each side"),
        ("--advise 0", "expected 5"),
        ("--rng classic", "needs --seed"),
        ("--seed 0 29", "not two"),
        ("--file nowhere", "cannot read nowhere"),
    ],
)
def test_faults(args, why):
    assert why in refusal("poker-hand", *args.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("header", "gap", "end"),
    [("Card 1,Card 2,Card 3", '","', "\r\n"), ("hand", "\t", "\r"), ("", "; ", "\n,,,\n\n")],
)
def test_files_as_people_save_them(tmp_path, encoding, header, gap, end):
    rows = [header, *(f'"{row.replace(" ", gap)}"' for row in ROWS)]
    (tmp_path / "f").write_bytes(end.join(rows).encode(encoding))
    assert hand("--file", tmp_path / "f") == ANSWERS


@pytest.mark.parametrize(
    "first", ["2H 9H 4H 5H 7X", "52 53 54 55 56", "1S 1H 1D 1C 11S", "A K Q J", "QcQd8s5h3x"]
)
def test_bad_lines_are_numbered_and_the_rest_answered(first):
    text = "\n".join([first, ROWS[0] + " # a flush", "", "what", "x" * 200_000, ROWS[1]])
    done = call("poker-hand", "--file", "-", input=text, status=2)
    assert done.stdout == ANSWERS
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "line 1",
        "line 4",
        "line 5",
    ]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_with_nul_characters_is_told_to_be_utf8(tmp_path, encoding):
    (tmp_path / "f").write_bytes("\n".join(ROWS).encode(encoding))
    assert "save it as UTF-8" in refusal("poker-hand", "--file", tmp_path / "f")


def test_a_header_picks_the_card_columns():
    text = "id\tCard 1\tCard 2\tCard 3\tCard 4\tCard 5\tnote\n\t2H\t9H\t4H\t5H\t7H\tAS, alas\n"
    assert hand("--file", "-", input=text) == ANSWERS.splitlines(keepends=True)[0]


def test_answers_come_as_lines_do_and_a_closed_pipe_is_quiet(processes):
    process = processes.start("poker-hand", "--file", "-", bufsize=0)
    process.stdin.write(ROWS[0].encode() + b"\n")
    process.out.expect("Flush")
    process.stdout.close()
    process.stdin.write(ROWS[0].encode() + b"\n")
    assert (process.wait(PATIENCE), process.err.rest()) == (0, "")


def test_both_hands_and_the_scaled_shuffle():
    dealt = json.loads(hand("--both", "--seed", 42, "--json"))
    assert (dealt["winner"], dealt["hands"][1]["cards"]) == (1, ["7D", "6S", "4C", "3C", "2S"])
    deck = json.loads(hand("--deck", "--rng", "classic-scaled", "--seed", 42, "--json"))
    assert deck["numbers"][:3] == [5, 43, 13]


def test_separate_decks():
    cards = "Jc Jd 8s 5h 3c vs Jc Jd 9s 5h 3c"
    assert "--separate-decks" in refusal("poker-hand", cards)
    assert "Player 2 wins" in hand("--separate-decks", cards)
    assert "Player 2 wins" in hand("--separate-decks", "--file", "-", input=cards)
    assert "repeated" in refusal("poker-hand", "--separate-decks", cards.replace("Jd", "Jc"))


@pytest.mark.parametrize(
    ("args", "warning"),
    [
        ("", "dealt at random; --file - reads a pipe"),
        ("AH KH QH JH 10", "10 is read as a card number, the Queen of Spades"),
        ("A,A,5,5,4", "mixed suits"),
        ("--file -", "holds no hands"),
    ],
)
def test_warnings(args, warning):
    assert warning in call("poker-hand", *args.split(), input="").stderr
