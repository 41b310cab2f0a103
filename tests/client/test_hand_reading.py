import pytest

from drawpoker.client.hand.line import Wanted, read_cards
from drawpoker.client.hand.reading import HandFile
from drawpoker.common import Category, hand_value, parse_cards

ONE, TWO = "Qc Qd 8s 5h 3c", "7s 7d 2c 9h Kd"
PAIR, OTHER = parse_cards(ONE), parse_cards(TWO)
CELLS = ONE.replace(" ", ",")
WANTED = Wanted((5, 10))


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "f").write_text("\n".join(lines), "utf-8")
        said = []
        return list(HandFile(str(tmp_path / "f"), WANTED, said.append)), "\n".join(said)

    return read


@pytest.mark.parametrize(
    "line",
    [
        "QcQd8s5h3c",
        "CQ DQ S8 H5 C3",
        "Qc,Qd;8s/5h.3c",
        "Qc - Qd - 8s - 5h - 3c",
        *(f"{label}{ONE}" for label in ("Ann ", "Ann: ", "Hand #3: ", "1: ", "A: ")),
        *(f"{ONE}{remark}" for remark in (": one pair", " (a pair)", " two pair", " #1")),
        "4,12,3,12,2,8,1,5,4,3,1",
        "Player 1: 23 36 6 42 14",
    ],
)
def test_a_first_line_is_read_and_not_dropped(read, line):
    assert read(line, TWO) == ([PAIR, OTHER], "")


@pytest.mark.parametrize(
    "form", ["Black: {}  White: {}", "Player 1: {} Player 2: {}", "{} / {}", "{} vs. {}: Ann wins"]
)
def test_two_labelled_hands(read, form):
    assert read(form.format(ONE, TWO)) == ([PAIR + OTHER], "")


@pytest.mark.parametrize(
    "line",
    [
        "#REF!,12,3,12,2,8,1,5,4,3,1",
        "#N/A,Qd,8s,5h,3c",
        f"{ONE} #N/A 7d 2c 9h Kd",
        "QcQd8s5h3x",
        "Q? Q? 8? 5? 3?",
        "Qx Qy Kx Ky Ax",
        "Ann: Qc Qd",
        "S1 H5 D9 C11 S12",
        "Qâ™£ Qâ™¦ 8â™£ 5â™¥ 3â™£",
        "Player 1: 0 1 2 3",
        "A A A A A",
        "A K Q J Th",
        "AKQJ",
        f"{ONE} 7X",
        f"{ONE} 7s7d2c9hKx",
        f"{ONE} vs Ben",
        f"Hole: 2c 2d Board: {ONE}",
        f"A: Qc Qd 8s 5h B: 3c {TWO}",
        f"{ONE} then 9d",
        "46: 40: 18: 32: 50",
        "Ann: 5 - 6 - 7 - 8 - 9",
        "Ann: 7💙-5💙-8💙-6💙-2💙",
        f"Hand 3 {ONE}",
        "\x1b[31mQc\x1b[0m",
        "Ann: Q💙 Q◆",
        "Ann: QueenOfClubs",
        "23.0,36.0,6.0,42.0,14.0",
        "4,12,3,12,2,8,1,5,4,3",
        "4,12,3,12,2,8,1,5,5,3,1",
    ],
)
def test_a_doubtful_first_line_is_reported(read, line):
    hands, said = read(line, TWO)
    assert (hands, said[:7]) == ([OTHER], "line 1:")


@pytest.mark.parametrize(
    ("line", "doubt"),
    [
        ("1,Js,Jh,9d,8c,", "1 is read as a card number, the Three of Spades"),
        ("KS QS JS TS as dealt", '"as" beside "dealt"'),
        ("Player 1 5 6 7 8", '"1" beside "Player"'),
        ("H1 H2 H3 H4 H5", "taken as a header"),
    ],
)
def test_a_guess_is_announced(read, line, doubt):
    assert doubt in read(line, TWO)[1]


@pytest.mark.parametrize(
    "lines",
    [
        ["Hands as dealt, 25 Dec 2026", "", "c1,c2,c3,c4,c5", CELLS],
        ["Friday", "player,card1,card2,card3,card4,card5", f'"Lee, A",{CELLS}'],
        ["#,c1,c2,c3,c4,c5", f"7,{CELLS}"],
        ["Card One,Card Two,Card Three,Card Four,Card Five", CELLS],
        ["C-1,C-2,C-3,C-4,C-5", CELLS],
        ["S1,C1,S2,C2,S3,C3,S4,C4,S5,C5", "4,12,3,12,2,8,1,5,4,3"],
        ["id S1 C1 S2 C2 S3 C3 S4 C4 S5 C5", "1 4 12 3 12 2 8 1 5 4 3"],
        [";".join(f"Rank {n};Suit {n}" for n in "12345"), "Q;clubs;12;♦;8;S;5;1;3;c"],
    ],
)
def test_titles_and_columns(read, lines):
    assert read(*lines) == ([PAIR], "")


def test_an_id_does_not_fill_in_for_a_missing_card(read):
    assert read("id,c1,c2,c3,c4,c5", "1,Js,Jh,9d,8c,") == (
        [],
        "line 2: expected 5 or 10 cards, but got 4",
    )


@pytest.mark.parametrize(
    ("row", "why"), [(f'side",{CELLS}', "quote is not closed"), (f"Lee, A,{CELLS}", "more cells")]
)
def test_a_row_whose_columns_may_have_shifted_is_refused(read, row, why):
    hands, said = read("name,c1,c2,c3,c4,c5", row, f"Ann,{CELLS}")
    assert hands == [PAIR] and why in said


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (f'Ann,"{ONE} 5d 8c",two pair', "but got 7, beside"),
        (f"{ONE} 5d // oops", "but got 6, beside"),
        ("Qc Qd oops 5h 3c", 'in a row, but got 2 and 2, beside the text "oops"'),
        ("oops", '"oops" is not a card: write one as QH'),
    ],
)
def test_text_is_blamed_only_where_there_are_no_cards(line, why):
    with pytest.raises(ValueError, match=why):
        read_cards(line, WANTED)


def test_ranks_have_mixed_suits():
    assert hand_value(read_cards("A,A,5,5,4", WANTED).cards) is Category.TWO_PAIR
    cards = read_cards("AKQJ10 vs ace king queen jack ten", WANTED).cards
    assert [hand_value(cards[:5]), hand_value(cards[5:])] == [Category.STRAIGHT] * 2


def test_numbers_in_a_file_of_ranks(read):
    hands, said = read("2 3 4 5 7", "A A 5 5 4", "2 3 4 5 7")
    assert [hand_value(hand) for hand in hands[::2]] == [Category.FLUSH, Category.HIGH_CARD]
    assert "from line 1" in said
    assert "line 3: these numbers are read as ranks" in said
