"""What a class leaves for its teacher: the sheet, the pages, and those from before."""

import csv
import re

import pytest

from tests.support.commands import call
from tests.support.contests import PAT, write

ROSTER = "identifier,github_username,name,group_name\n007,ann,dragon,Aces\nB,ben,,Aces\nC,cy,,Kings"


@pytest.fixture
def grade(tmp_path):
    def play(folder, *flags, status=0):
        fixed = "--no-sandbox --grade --hands 4 --seed 1 --csv g.csv --report site --save s.jsonl"
        done = call(
            "poker-match", "--class", folder, *fixed.split(), *flags, cwd=tmp_path, status=status
        )
        rows = csv.DictReader((tmp_path / "g.csv").read_text().splitlines())
        return {row["player"]: row for row in rows}, done.stderr

    return play


def earlier(folder):
    return sorted(path.name for path in folder.glob("*earlier*"))


def test_the_sheet_has_the_identifier_the_page_and_the_error_and_a_group_is_no_copy(
    grade, tmp_path
):
    files = {"hw-aces/bot.py": PAT, "hw-kings/bot.py": "1 / 0", "hw-extra/bot.py": PAT}
    write(tmp_path / "hw-submissions", {**files, "classroom_roster.csv": ROSTER})
    rows, notes = grade("hw-submissions")
    assert [rows["dragon"][key] for key in ("id", "identifier", "same_as")] == [
        "ann",
        "007",
        "extra",
    ]
    assert rows["C"]["error"] == "ZeroDivisionError: division by zero"
    assert all(name in (tmp_path / row["page"]).read_text() for name, row in rows.items())
    assert "no betting is graded" in notes
    assert "no betting" not in grade("hw-submissions", "--game", "draw")[1]


def test_the_rest_are_graded_when_a_file_cannot_be_placed(grade, tmp_path):
    write(tmp_path / "c", {"ann_71_501_bot.py": PAT, "ben_72_502_bot.py": PAT, "cy.zip": ""})
    rows, notes = grade("c", status=1)
    assert all(row["loss"] for row in rows.values()) and notes.endswith("Canvas: cy.zip\n")


def test_nothing_is_kept_when_nothing_would_be_lost(grade, tmp_path):
    write(tmp_path / "c", {"ann.py": PAT, "ben.py": "1 / 0"})
    grade("c")
    write(tmp_path / "c", {"late.py": PAT})
    assert len(grade("c")[0]) == 3 and not earlier(tmp_path)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", ",mark\n"),
        lambda text: text.replace("\n", ",mark\n", 1),
        lambda text: text.replace(",false,", ",checked,"),
        lambda text: text + "Dee,by hand\n",
        lambda text: text.replace(",", ";") + "Zo\udceb",
    ],
    ids=["column", "empty column", "cell", "row", "saved by a spreadsheet"],
)
def test_a_teachers_work_on_the_sheet_is_kept(grade, tmp_path, change):
    write(tmp_path / "c", {"ann.py": PAT})
    grade("c")
    for number in (1, 2):
        edited = change((tmp_path / "g.csv").read_text()).encode(errors="surrogateescape")
        (tmp_path / "g.csv").write_bytes(edited)
        assert f"kept as g.earlier-{number}.csv" in grade("c")[1]
        assert (tmp_path / f"g.earlier-{number}.csv").read_bytes() == edited


def test_a_run_of_late_entries_keeps_everyone_elses_rows_and_pages(grade, tmp_path):
    write(tmp_path, {"c/ann.py": PAT, "late/ben.py": PAT})
    page = tmp_path / grade("c")[0]["ann"]["page"]
    text = page.read_text()
    rows, notes = grade("late")
    assert (
        earlier(tmp_path)
        == re.findall(r"kept as (.*)", notes)
        == ["g.earlier-1.csv", "site.earlier-1"]
    )
    assert (tmp_path / "site.earlier-1" / page.name).read_text() == text and not page.exists()
    page = tmp_path / rows["ben"]["page"]
    page.write_text(page.read_text().replace("</h1>", "</h1>Well done."))
    grade("late")
    assert "Well done" in (tmp_path / "site.earlier-2" / page.name).read_text()


def test_an_earlier_sheet_in_a_download_is_no_stray(tmp_path):
    write(tmp_path, {"ann_71_501_bot.py": PAT, "ben_72_502_bot.py": PAT, "g.earlier-1.csv": "x"})
    call(
        "poker-match",
        *["--class", ".", "--no-sandbox", "--grade", "--hands", "2", "--csv", "g.csv"],
        cwd=tmp_path,
    )
    assert (tmp_path / "g.csv").read_text().count("\n") == 3


def test_pages_with_other_results_are_kept(grade, tmp_path):
    write(tmp_path / "c", {"ann.py": PAT})
    page = tmp_path / grade("c")[0]["ann"]["page"]
    text = page.read_text()
    write(tmp_path / "c", {"ann.py": "1 / 0"})
    grade("c")
    assert (tmp_path / "site.earlier-1" / page.name).read_text() == text
