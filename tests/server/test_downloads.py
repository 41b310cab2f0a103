"""Downloads as course systems name them. The students are made up."""

import zipfile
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
            "classroom_roster.csv": "sep=;\nIdentifier;GitHub Username;Name\nL;ann-l;Lee\nB;ben",
        },
        [("Lee", "ann-l", None, True), ("B", "ben", None, False)],
    ),
}


UUID = "3f2b8c1e-9a4d-4e6f-8b1a-5c7d9e0f2a4b"
ROSTER = "identifier,github_username,github_id,name,group_name\n"
ASSISTANT = "hw3-10-11-2026-06-54-21"
DOWNLOADS |= {
    "Canvas, anonymous": (
        {
            "anon_x7Kq2_9001_bot.py": NEW,
            "anon_x7Kq2_9002_helper.py": "",
            "LATE_anon_12345_9003_bot.py": NEW,
        },
        [(None, "12345", True, True), (None, "x7Kq2", False, True)],
    ),
    "Canvas, with groups": (
        {
            "aces_71_501_2026_bot.py": NEW,
            "project_group3_73_503_hw.zip": zipped({"bot.py": NEW}),
            "team_5_75_505_bot.py": NEW,
            "team_5_75_text.html": "",
            "team_6_LATE_76_506_bot.py": NEW,
        },
        [
            ("aces", "71", False, True),
            ("project_group3", "73", False, True),
            ("team_5", "75", False, True),
            ("team_6", "76", True, True),
        ],
    ),
    "Canvas, with later uploads": (
        {
            "ann_71_501_bot.py": OLD,
            f"ann_71_509_bot-{UUID}.py": NEW,
            "ben_72_502_hw.zip": zipped({"bot.py": NEW}),
            "ben_72_510_hw-1.zip": zipped({"report.pdf": ""}),
            "ben_72_511_plot.py": "from numpy import *",
            "cy_73_503_bot.py": NEW,
            "cy_73_512_bot-1.py": "",
        },
        [("ann", "71", False, True), ("ben", "72", False, True), ("cy", "73", False, True)],
    ),
    "Moodle, with groups": (
        {
            "Default group_assignsubmission_file/bot.py": NEW,
            "Team 1_17_assignsubmission_file/bot.py": NEW,
        },
        [("Default group", None, None, True), ("Team 1", "17", None, True)],
    ),
    "Blackboard, translated": (
        {
            "HW_s1_尝试_2026-10-01-09-00-00.txt": "名称\uff1a李 (s1)\n",
            "HW_s1_尝试_2026-10-01-09-00-00_bot.py": NEW,
            "HW_s1_尝试_2026-10-02-09-00-00_helper.py": "KEEP = 3",
            "HW_s2_尝试_2026-10-01-09-00-00_bot.py": NEW,
            "HW_s2_尝试_2026-10-02-09-00-00_notes.ipynb": "",
        },
        [("李", "s1", None, True), (None, "s2", None, True)],
    ),
    "Brightspace, translated": (
        {
            "1-9 - Ann - 9 oktober 2026 1026/bot.py": OLD,
            "1-9 - Ann - 11 oktober 2026 0926/bot.py": NEW,
            "2-9 - Ben - 31 de agosto de 2026 1159 a. m./bot.py": OLD,
            "2-9 - Ben - 31 de agosto de 2026 105 p. m./bot.py": NEW,
            "3-9 - Cy - 2026年9月30日 下午1159/bot.py": OLD,
            "3-9 - Cy - 2026年10月1日 上午1201/bot.py": NEW,
        },
        [("Ann", "1", None, True), ("Ben", "2", None, True), ("Cy", "3", None, True)],
    ),
    "GitHub Classroom, with second repositories": (
        {
            "hw-3-submissions/hw-3-ann/bot.py": OLD,
            "hw-3-submissions/hw-3-ann-2/bot.py": NEW,
            "hw-3-submissions/hw-3-ann-1/bot.py": NEW,
            "classroom_roster.csv": f"```\n{ROSTER}A,ann\nB,ann-1\n```",
        },
        [("A", "ann", None, True), ("B", "ann-1", None, True)],
    ),
    "GitHub Classroom, with teams": (
        {
            "hw-3-submissions/hw-3-equipe-1/bot.py": NEW,
            "hw-3-submissions/hw-3-ben/bot.py": NEW,
            "classroom_roster.csv": f"{ROSTER}A,ann,,,Équipe 1\nB,ben,,,Équipe 1\nC,cy,,,Ben!",
        },
        [("A", "ann", None, True), ("B", "ben", None, True), ("C", "cy", None, True)],
    ),
    "GitHub Classroom, by identifier": (
        {
            f"{ASSISTANT}/Lee, Ann/bot.py": NEW,
            f"{ASSISTANT}/ben@example.edu/bot.py": NEW,
            "classroom_roster.csv": f'{ROSTER}"Lee, Ann",a,,dragon\nben@example.edu,b\nC,lee-ann',
        },
        [
            ("dragon", "a", None, True),
            ("ben@example.edu", "b", None, True),
            ("C", "lee-ann", None, False),
        ],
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
            rows.append((*entry.student[:3], is_new))
        return found, rows


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_student_has_one_entry_with_their_latest_bot(tmp_path, system, is_zipped):
    files, students = DOWNLOADS[system]
    write(tmp_path, {"hw-3-submissions.zip": zipped(files)} if is_zipped else files)
    found, rows = students_in(tmp_path / "hw-3-submissions.zip" if is_zipped else tmp_path)
    assert (found.system, found.left_out, found.problems) == (system.partition(",")[0], {}, [])
    assert rows == students


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (["ann_71_501_bot.py", "ben_72_502_bot.py", "stray.py"], "Canvas: stray.py"),
        (["ann_71_501_bot.py", "ben_72_502_bot.py", "cy-73.zip"], "Canvas: cy-73.zip"),
        (["lee.ann-71-501-bot.py", "lee.ann-71-502-notes.py"], "download: lee.ann-71-502-notes.py"),
        (["ann.zip", "ben.zip", "cy.py"], "unknown download: ann.zip, ben.zip"),
        (["ann.py", "ben.zip"], "unknown download: ben.zip"),
        (["a/ann_71_501_bot.py", "b/ben_72_502_bot.py"], "unknown download: a, b"),
        (["hw-ann/bot.py", "hw-ben/bot.py"], "unknown download: classroom_roster.csv"),
        (["hw-submissions/hw-ann-2/bot.py"], "nobody for hw-ann-2, and no work of Lee"),
        (["hw-submissions/hw-annie/bot.py"], "nobody for hw-annie, and no work of Lee"),
    ],
)
def test_what_cannot_be_placed_is_a_problem(tmp_path, files, named):
    write(tmp_path, {name: NEW * ("notes" not in name and ".zip" not in name) for name in files})
    if files[0].startswith("hw-"):
        write(tmp_path, {"classroom_roster.csv": f"{ROSTER}Lee,ann"})
    with ExitStack() as copies:
        found = read_class(str(tmp_path), [], lambda _: False, copies)
    assert [named in problem for problem in found.problems] == [True]
    assert "nothing was handed in" not in [entry.problem for entry, _ in found.entries]


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (["1-9 - A - 9 X 2026 1026/bot.py", "1-9 - A - 11 X 2026 0926/bot.py"], "guessing from"),
        (["lee_4471_90501_20260001_bot.py"], "taking 4471 for the Canvas number of lee"),
        (["team_5_75_505_bot.py"], "taking 75 for the Canvas number of team_5"),
    ],
)
def test_no_guess_is_silent(tmp_path, files, note):
    write(tmp_path, dict.fromkeys(files, NEW))
    ((entry, _),) = students_in(tmp_path)[0].entries
    assert note in entry.note


def test_canvas_numbers_come_off_every_kind_of_name(tmp_path):
    names = "command-1.txt.txt", "Makefile-1", f"data-{UUID}.tar.gz", "v-1.2.txt"
    write(tmp_path, {f"ann_71_{500 + at}_{name}": "x" for at, name in enumerate(names)})
    with ExitStack() as copies:
        ((entry, _),) = read_class(str(tmp_path), [], lambda _: False, copies).entries
    found = {path.name for path in entry.submission.paths}
    assert found - set(names) == {"command.txt.txt", "Makefile", "data.tar.gz"}


@pytest.mark.parametrize(
    ("stored", "name"),
    [("Zoë".encode(), "Zoë"), ("Zoe\u0308".encode(), "Zoë"), ("Zoë".encode("cp437"), "Zoë")],
)
def test_a_name_in_a_zip_that_does_not_say_its_encoding(tmp_path, stored, name):
    stand_in = "Q" * len(stored)
    data = zipped({f"{stand_in}_1_assignsubmission_file/{stand_in}.py": NEW})
    write(tmp_path, {"all.zip": data.replace(stand_in.encode(), stored)})
    found, rows = students_in(tmp_path / "all.zip")
    assert (rows, found.entries[0][0].bot) == ([(name, "1", None, True)], f"{name}.py")


def test_a_link_in_a_zip_leads_only_to_the_students_own_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("ann/src/final.txt", NEW)
        for name, target in (("ann/bot.py", "src/final.txt"), ("ben/bot.py", "../ann/bot.py")):
            (link := zipfile.ZipInfo(name)).external_attr = 0o120777 << 16
            archive.writestr(link, target)
    assert [row[-1] for row in students_in(tmp_path / "all.zip")[1]] == [True, False]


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


def test_two_rows_with_one_id_are_a_problem(tmp_path):
    submitter = "  :submitters:\n  - :name: Ann\n    :sid: '001'\n"
    roster = f"submission_1:\n{submitter}submission_2:\n{submitter}"
    files = {"submission_1/bot.py": NEW, "submission_2/bot.py": NEW}
    write(tmp_path, {**files, "submission_metadata.yml": roster})
    assert students_in(tmp_path)[0].problems == ["2 rows have the id 001"]


def test_folders_with_no_number_stay_apart(tmp_path):
    write(tmp_path, {f"{name}_assignsubmission_file/bot.py": NEW for name in ("Ann", "Ben")})
    assert students_in(tmp_path)[1] == [("Ann", None, None, True), ("Ben", None, None, True)]


def test_an_archive_that_is_passed_over_is_named(tmp_path):
    write(tmp_path, {"oz_73_503_bot.py": NEW, "oz_73_530_hw.zip": zipped({"bot.py": OLD})})
    ((entry, _),) = students_in(tmp_path)[0].entries
    assert entry.note == "running bot.py, and passing over hw.zip"
