import os

import pytest

from drawpoker.common.console.exit import BadInput
from drawpoker.server.contest.output.site import page_name
from drawpoker.server.contest.submissions import read_submission
from tests.support.contests import write

BOT = "def exchange(turn): return []\n"


@pytest.mark.parametrize(
    ("files", "what"),
    [
        ({"Bot.py": "", "a.py": BOT}, "Bot.py"),
        ({"a.py": f'"""\n{BOT}"""', "b.py": "raise SystemExit\n" + BOT, "._b.py": BOT}, "b.py"),
        ({"a.py": "from b import exchange", "b.py": BOT.encode("utf-16")}, "b.py"),
        ({"a.py": "", "b.py": BOT + "syntax error"}, "b.py"),
        ({"x/a.py": BOT, "__MACOSX/x/a.py": "", ".DS_Store": "", "env/pyvenv.cfg": ""}, "a.py"),
        ({"bot.py": "", "command.txt": "\ufeff# mine\r\nnode bot.js \r\n\r\n"}, "node bot.js"),
    ],
)
def test_what_is_run(tmp_path, files, what):
    assert read_submission(write(tmp_path, files))[1:] == (what, " " in what)


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"a.py": BOT, "b.py": BOT}, "a.py and b.py each define exchange"),
        ({"notes.txt": ""}, "no bot.py"),
        ({"command.txt": "make\n./bot"}, "one line, not 2"),
        ({"command.txt": "node\0 x"}, "not plain text"),
    ],
)
def test_what_cannot_be_run(tmp_path, files, error):
    with pytest.raises(BadInput, match=error):
        read_submission(write(tmp_path, files))


def test_a_copy_has_no_litter_and_no_way_back(tmp_path):
    write(tmp_path, {"a/bot.py": BOT, "a/env/pyvenv.cfg": "", "a/__pycache__/x": "", "data": "1"})
    folder, copy = tmp_path / "a", tmp_path / "copy"
    links = {"in": folder / "bot.py", "out": "../data", "up": "..", "gone": "x", "loop": "loop"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    copy.mkdir()
    read_submission(str(folder))[0].copy_to(copy)
    assert sorted(os.listdir(copy)) == ["bot.py", "in", "out"]
    for name in ("in", "out"):
        (copy / name).write_text("changed")
    assert [(tmp_path / name).read_text() for name in ("a/bot.py", "data")] == [BOT, "1"]


def test_page_names_are_safe_and_distinct():
    pages = {page_name(name) for name in ("Ann", "ann", "李", "王", "../index", "CON", "x" * 300)}
    assert len({page.lower() for page in pages}) == 7
    assert all(len(p) < 80 and p[:-5].replace("-", "").isalnum() and p.isascii() for p in pages)
