"""Downloads as course systems name them. The students are made up."""

from contextlib import ExitStack
from itertools import chain

import pytest

from drawpoker.server.contest.entries.downloads import read_class
from tests.support.contests import write, zipped

OLD, NEW = (f"def exchange(turn): return []  # {age}" for age in ("old", "new"))
ANN = "HW_1_a_lee_attempt_2026-10"
METADATA = """---
submission_11:
  :submitters:
  - :name: "Zo\\xEB Lee"
    :sid: '007'
  - :name: 'Ben O''Day'
    :sid:
    :email: b@example.edu
  :history:
  - :submitters:
    - :name: Gone
submission_12:
  :submitters:
  - :name: Cy
    :sid: 9
"""
# For each: its files, and each student's name, id, lateness and whether the new bot plays.
DOWNLOADS = {
    "Canvas": (
        {
            "leeann_LATE_71_501_bot-1.py": NEW,
            "leeann_LATE_71_400_bot.py": OLD,
            "leeann_LATE_71_502_helper-2.py": "",
            "day--ben-late_72_503_hw_3.zip": zipped({"hw/bot.py": NEW}),
            "cy_73_text.html": "",
            "74_504_bot.py": NEW,
        },
        [
            (None, "74", False, True),
            ("cy", "73", False, False),
            ("day--ben", "72", True, True),
            ("leeann", "71", True, True),
        ],
    ),
    "Moodle": (
        {
            "Ann Lee_71_assignsubmission_file_/bot.py": OLD,
            "Ann Lee_71_assignsubmission_file_/bot (1).py": NEW,
            "Ann Lee_71_assignsubmission_onlinetext/onlinetext.html": "",
            "Ann Lee_72_assignsubmission_file_my_bot.py": NEW,
        },
        [("Ann Lee", "71", None, True), ("Ann Lee", "72", None, True)],
    ),
    "Blackboard": (
        {
            f"{ANN}-01-09-00-00.txt": "Name: Ann Lee (a_lee)\r\n",
            f"{ANN}-01-09-00-00_bot.py": OLD,
            f"{ANN}-02-09-00-00/bot.py": NEW,
            f"{ANN}-03-09-00-00_report.pdf": "",
            "HW_1_b_lee_attempt_2026-10-01-09-00-00.txt": "",
        },
        [("Ann Lee", "a_lee", None, True), (None, "b_lee", None, False)],
    ),
    "Brightspace": (
        {
            "71-9 - Ann Lee-Day - Oct 9, 2026 105 PM/bot.py": OLD,
            "71-9 - Ann Lee-Day - Oct 9, 2026 1001 PM/bot.py": NEW,
            "72-9 - Ben - 30 September, 2026 11_59 PM - bot.py": OLD,
            "72-9 - Ben - 1 October, 2026 1_05 AM - bot.py": NEW,
            "index.html": "",
        },
        [("Ann Lee-Day", "71", None, True), ("Ben", "72", None, True)],
    ),
    "Gradescope": (
        {"export/submission_11/src/bot.py": NEW, "export/submission_metadata.yml": METADATA},
        [
            ("Zoë Lee", "007", None, True),
            ("Ben O'Day", "b@example.edu", None, True),
            ("Cy", "9", None, False),
        ],
    ),
    "GitHub Classroom": (
        {
            "hw-3-submissions/hw-3-Ann-L/bot.py": NEW,
            "hw-3-submissions/hw-3-ben/test_bot.py": "import bot; bot.exchange",
            "classroom_roster.csv": "sep=;\nIdentifier;GitHub Username;Name\nL;ann-l;Ann Lee\nCy",
        },
        [("Ann Lee", "ann-l", None, True), ("Cy", None, None, False), (None, "ben", None, False)],
    ),
}


def students_in(path):
    with ExitStack() as copies:
        found = read_class(str(path), [], lambda _: False, copies)
        rows = []
        for entry, _ in found.entries:
            source = entry.submission
            is_new = bool(source) and (source.root / source.folder / entry.bot).read_text() == NEW
            assert is_new or entry.problem
            rows.append((*entry.student, is_new))
        return found, rows


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_student_has_one_entry_with_their_latest_bot(tmp_path, system, is_zipped):
    files, students = DOWNLOADS[system]
    write(tmp_path, {"hw-3-submissions.zip": zipped(files)} if is_zipped else files)
    found, rows = students_in(tmp_path / "hw-3-submissions.zip" if is_zipped else tmp_path)
    assert (found.system, found.left_out, rows) == (system, {}, students)


def test_a_damaged_part_of_a_download_costs_only_its_student(tmp_path):
    files = {f"{name}_{n}_assignsubmission_file/bot.py": NEW for n, name in enumerate("AB", 1)}
    write(tmp_path, {"all.zip": zipped(files).replace(b"A_1", b"A_0", 1)})
    found, rows = students_in(tmp_path / "all.zip")
    assert rows == [("A", "1", None, False), ("B", "2", None, True)]
    assert "damaged" in found.entries[0][0].problem


@pytest.mark.parametrize("names", [["ann/bot.py"], ["ann.py", "ben/bot.py"]])
def test_a_plain_class_may_be_zipped_with_its_folder(tmp_path, names):
    write(tmp_path, {"all.zip": zipped({f"class/{name}": NEW for name in names})})
    found, _ = students_in(tmp_path / "all.zip")
    assert (found.system, [entry.name for entry, _ in found.entries]) == (
        None,
        ["ann", "ben"][: len(names)],
    )


@pytest.mark.parametrize(
    ("files", "entries", "left_out"),
    [
        (["ann_2026_1011_bot.py", "ben_2026_1011_bot.py"], 2, []),
        (["me/bot.py", "me/run_1_100_a.csv", "me/run_2_100_a.csv"], 1, []),
        (["c/ann.zip", "c/cy/mybot.py", "c/cy/helper.py"], 1, ["ann.zip"]),
    ],
)
def test_a_plain_class_is_not_taken_for_a_download(tmp_path, files, entries, left_out):
    write(tmp_path, {"all.zip": zipped(dict.fromkeys(files, NEW))})
    found, rows = students_in(tmp_path / "all.zip")
    assert (found.system, len(rows), [*chain(*found.left_out.values())]) == (
        None,
        entries,
        left_out,
    )


def test_a_name_too_long_for_a_disk_and_a_folder_of_litter_lose_nobody(tmp_path):
    files = {
        f"A_1_assignsubmission_file_{'李' * 90}.py": NEW,
        "B_2_assignsubmission_file/.DS_Store": "",
    }
    write(tmp_path, {"all.zip": zipped(files)})
    assert students_in(tmp_path / "all.zip")[1] == [("A", "1", None, True), ("B", "2", None, False)]
