import os
import tracemalloc
from contextlib import ExitStack

import pytest

from drawpoker.common.errors import BadInput
from drawpoker.server.contest.entries.downloads import read_class
from drawpoker.server.contest.entries.find_code import read_submission
from drawpoker.server.contest.entries.submissions import passing_folder, whole_folder
from drawpoker.server.contest.output.site import PAGE_MARK, is_report_folder, page_name
from tests.support.contests import write, zipped

BOT = "def exchange(turn): return []\n"


def found_in(folder, files):
    with ExitStack() as copies:
        return read_submission(write(folder, files), copies)


@pytest.mark.parametrize(
    ("files", "what"),
    [
        ({"Bot.py": "", "a.py": BOT}, "Bot.py"),
        ({"a.py": f'"""\n{BOT}"""', "b.py": "raise SystemExit\n" + BOT, "._b.py": BOT}, "b.py"),
        ({"a.py": "from b import exchange", "b.py": BOT.encode("utf-8-sig")}, "b.py"),
        ({"a.py": "from b import (\n exchange,\n)\ndef bet(turn): 0", "b.py": BOT}, "a.py"),
        ({"a.py": "from b import *\nfrom c import bet", "b.py": BOT, "c.py": ""}, "a.py"),
        ({"a.py": "from p.b import *", "p/b.py": BOT, "test_a.py": "from a import *"}, "a.py"),
        ({"a.py": "", "b.py": BOT + "syntax error"}, "b.py"),
        ({"x/a.py": BOT, "__MACOSX/x/a.py": "", ".DS_Store": "", "env/pyvenv.cfg": ""}, "a.py"),
        ({"pyvenv.cfg": "", "a.py": BOT, "lib/site-packages/b.py": BOT}, "a.py"),
        ({"bot.py": "", "command.txt": "\ufeff# mine\r\nnode bot.js \r\n\r\n"}, "node bot.js"),
    ],
)
def test_what_is_run(tmp_path, files, what):
    assert found_in(tmp_path, files)[1:3] == (what, " " in what)


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"a.py": BOT, "b.py": BOT}, "a.py and b.py each define exchange"),
        ({"notes.txt": ""}, "no bot.py"),
        ({"a/bot.py": BOT, "b/bot.py": "1"}, "a/bot.py and b/bot.py could each be"),
        ({"hw.ipynb": "", "test_bot.py": "import exchange"}, "notebook cannot be run"),
        ({"bot.cpp": "", "build.txt": "make"}, "add a command.txt"),
        ({"hw.rar": ""}, "hand in a zip"),
        ({"hw.zip": "text"}, "hw.zip is damaged"),
        (
            {"hw.zip": zipped({"bot.py": BOT * 9}).replace(b"bot.py", b"bot.pi", 1)},
            "damaged at bot",
        ),
        ({"hw.zip": zipped({"bot.py": BOT}, flag_bits=1)}, "encrypted"),
        ({"hw.zip": zipped({"bot.py": BOT}, file_size=201 * 10**6)}, "over 200 MB"),
        ({"hw.zip": zipped(dict.fromkeys(map(str, range(10_001)), ""))}, "over 10,000 files"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "c.zip lies inside 2"),
        ({"bot.py": "", "a/" * 52 + "x": ""}, "nested more than 50 deep"),
        ({"a.py": "", "b.py": BOT.encode("utf-16")}, "b.py is not in UTF-8"),
        ({"command.txt": "node bot.js".encode("utf-16")}, "command.txt is not in UTF-8"),
        ({"command.txt": "make\n./bot"}, "one line, not 2"),
        ({"command.txt": "node\0 x"}, "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_run(tmp_path, files, error):
    with pytest.raises(BadInput, match=error):
        found_in(tmp_path, files)


def test_a_copy_has_no_litter_and_no_way_back(tmp_path):
    write(tmp_path, {"a/bot.py": BOT, "a/env/pyvenv.cfg": "", "a/__pycache__/x": "", "data": "1"})
    folder, copy = tmp_path / "a", tmp_path / "copy"
    links = {"in": folder / "bot.py", "out": "../data", "up": "..", "gone": "x", "loop": "loop"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    copy.mkdir()
    whole_folder(folder).copy_to(copy)
    assert sorted(os.listdir(copy)) == ["bot.py", "in"]
    (copy / "in").write_text("changed")
    assert (folder / "bot.py").read_text() == BOT


def test_a_copy_keeps_file_times_and_goes_however_deep_a_bot_makes_it(tmp_path, monkeypatch):
    write(tmp_path, {"bot.py": BOT})
    os.utime(tmp_path / "bot.py", (5, 5))
    with passing_folder() as copy:
        whole_folder(tmp_path).copy_to(copy)
        monkeypatch.chdir(copy)
        assert os.stat("bot.py").st_mtime == 5
        for number in range(20):
            os.symlink("x" * 300, f"link {number}")
        for _ in range(1100):
            os.mkdir("a")
            os.chdir("a")
    assert not os.path.exists(copy)


def test_a_chain_of_links_or_a_long_path_is_no_failure_of_ours(tmp_path):
    for number in range(1100):
        (tmp_path / str(number)).symlink_to(str(number + 1))
    assert not whole_folder(tmp_path).paths
    tmp_path.joinpath(*5 * ["x" * 250]).mkdir(parents=True)
    with pytest.raises(BadInput, match="a path of over 1,000 bytes"):
        whole_folder(tmp_path)


def test_files_that_may_have_been_meant_are_named(tmp_path):
    write(tmp_path, {"bot.py": BOT, "bot (1).py": "", "old.py": BOT, "helper.py": ""})
    for age, name in enumerate(["bot (1).py", "bot.py", "old.py"]):
        os.utime(tmp_path / name, (9 - age, 9 - age))
    assert found_in(tmp_path, {}).note.endswith("passing over the newer bot (1).py and old.py")


def test_nothing_in_a_class_is_left_out_in_silence(tmp_path):
    files = "ann/bot.py ann/pyvenv.cfg ben/bot.py env/pyvenv.cfg .cy/bot.py dan.zip .DS_Store"
    write(tmp_path, dict.fromkeys(files.split(), ""))
    write(tmp_path, {"ben/index.html": PAGE_MARK, "old/index.html": PAGE_MARK})
    entries, system, others, _ = read_class(str(tmp_path), [], is_report_folder, ExitStack())
    assert ([entry.name for entry, _ in entries], system) == (["ann", "ben"], None)
    assert others == {
        "hidden": [".cy"],
        "neither a folder nor a .py file": ["dan.zip"],
        "a virtual environment": ["env"],
        "an earlier report": ["old"],
    }


def test_page_names_are_safe_and_distinct():
    pages = {page_name(name) for name in ("Ann", "ann", "李", "王", "../index", "CON", "x" * 300)}
    assert len({page.lower() for page in pages}) == 7
    assert all(len(p) < 80 and p[:-5].replace("-", "").isalnum() and p.isascii() for p in pages)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"src/bot.py": BOT, "tests/bot.py": BOT + "#", "setup.py": ""}, "running src/bot.py"),
        ({"a/mine.py": BOT, "b/bot.py": BOT}, "running b/bot.py, and passing over a/mine.py"),
        (
            {"a.zip": zipped({"b.zip": zipped({"x\\bot.py": BOT}), "c": ""})},
            "running b.zip/x/bot.py",
        ),
        ({"bot.py": BOT, "data.zip": "never opened"}, ""),
        ({"a.py": "from b import exchange", "b.py": BOT}, "running b.py, and passing over a.py"),
        ({"bot.py": "from b import exchange", "b.py": BOT}, ""),
    ],
    ids=range(6),
)
def test_a_guess_is_told(tmp_path, files, note):
    write(tmp_path, files)
    for path in tmp_path.iterdir():
        os.utime(path, (1, 1))
    assert found_in(tmp_path, {}).note == note


def test_finding_a_bot_reads_little_however_much_there_is(tmp_path):
    write(tmp_path, {"bot.py": BOT, **{f"m{n}.py": "a=1\n" * 250_000 for n in range(20)}})
    tracemalloc.start()
    assert found_in(tmp_path, {}).what == "bot.py"
    with pytest.raises(BadInput, match="over 10,000 bytes"):
        found_in(tmp_path, {"command.txt": b"a\n" * 2_000_000})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12e6


def test_an_archive_writes_only_in_its_own_copy(tmp_path):
    names = "../../up", f"{tmp_path}/absolute", "..\\..\\back", "C:\\drive", "bot.py"
    write(tmp_path, {"ann/hw.zip": zipped(dict.fromkeys(names, BOT))})
    with ExitStack() as copies:
        submission = read_submission(str(tmp_path / "ann"), copies).submission
        assert {"up", "absolute", "back", "drive"} < {path.name for path in submission.paths}
    assert not submission.root.exists()
    assert [path.name for path in tmp_path.rglob("*")] == ["ann", "hw.zip"]


def test_the_limit_on_files_is_for_all_of_a_students_archives(tmp_path, monkeypatch):
    monkeypatch.setattr("drawpoker.server.contest.entries.archives.MOST_FILES", 3)
    files = dict.fromkeys(("a.zip", "b.zip"), zipped({"x": "", "y": ""}))
    with pytest.raises(BadInput, match=r"b\.zip holds over 3 files"):
        found_in(tmp_path, files)


def test_a_program_in_an_archive_can_still_be_run(tmp_path):
    files = {"command.txt": "./bot", "bot": ""}
    write(tmp_path, {"hw.zip": zipped(files, external_attr=0o755 << 16)})
    with ExitStack() as copies:
        assert os.access(read_submission(str(tmp_path), copies).submission.root / "bot", os.X_OK)
