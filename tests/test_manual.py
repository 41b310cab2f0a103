"""The examples in the manual, taken from its pages and run."""

import doctest
import json
import re
import shlex
import sys

import pytest

from drawpoker import client, common
from drawpoker.common.protocol.errors import FATAL_CODES
from tests.support.commands import CALLABLE, ROOT, SCRIPTS, blocks, call, run
from tests.support.peers import PATIENCE, Peer

PAGES = ["README.md", "protocol.md"] + [
    path.relative_to(ROOT).as_posix()
    for folder in ("client", "server", "common", "tests")
    for path in sorted((ROOT / folder).rglob("README.md"))
]
HOMES = {
    "poker-client": ["client/terminal", "client/bots", "client/practice", "server/club"],
    "poker-club": ["server/club"],
    "poker-hand": ["client/hand"],
    "poker-match": ["server/contest"],
    "poker-server": ["server", "server/club"],
    "poker-replay": ["server/replay"],
}


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("transcript", blocks("protocol.md", "transcript"), ids=["draw", "limit"])
async def test_the_transcripts(serve, own, transcript):
    served, peers = serve(certificate=own), {}
    for line in transcript.splitlines():
        name, direction, text = line.split(" ", 2)
        if name not in peers:
            peers[name] = await Peer.connect(served.port)
        if direction == ">":
            peers[name].writer.write(text.encode() + b"\n")
        else:
            assert {**await peers[name].next(), "token": 0} == {**json.loads(text), "token": 0}
    assert [
        name for name in peers if f"{name} <" in transcript and await peers[name].unread()
    ] == []


def test_the_programs_that_connect(processes, monkeypatch):
    server = processes.server("--hands", 100)
    monkeypatch.setenv("POKER_ADDRESS", server.address)
    bare = blocks("protocol.md", "python")[0]
    assert "drawpoker" not in bare
    for source in blocks("client/README.md", "python"):
        one, two = (processes.popen([sys.executable, "-c", text]) for text in (bare, source))
        assert (one.wait(PATIENCE), two.wait(PATIENCE)) == (0, 0)
        assert one.out.rest().startswith("wins by seat")
        assert sum(map(int, re.findall(r"=(\d+)", two.out.rest()))) == 100


def test_the_upgrade_to_encryption(processes, monkeypatch):
    server = processes.server()
    key = re.search(r"--dealer-key (\w+)", server.out.expect("Ctrl-C"))[1]
    monkeypatch.setenv("POKER_ADDRESS", server.address)
    printed = processes.popen([sys.executable, "-c", blocks("protocol.md", "python")[2]]).out.rest()
    assert printed.startswith(f'the dealer\'s key: {key}\n{{"type":"hello"')


@pytest.mark.parametrize(
    "example",
    [
        example
        for name in PAGES
        for block in blocks(name, "console")
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
    ],
    ids=lambda example: example.partition("\n")[0],
)
def test_the_commands_print_what_is_shown(example, tmp_path):
    sources = blocks("client/bots/README.md", "python")
    assert blocks("README.md", "python") == sources[:1]
    for name, source in zip(("mybot", "bettor", "learner", "mended"), sources, strict=False):
        (tmp_path / f"{name}.py").write_text(source)
    command, *shown = example.splitlines()
    echo, _, command = command.rpartition("|")
    typed = " ".join(shlex.split(echo)[1:]) + "\n"
    start = call if command.split()[0] in CALLABLE else run
    if command.startswith("poker-match"):
        command += " --jobs 2"  # the same report, in half the time
    printed = start(*shlex.split(command), input=typed, cwd=tmp_path).stdout
    lines = [line.rstrip() for line in printed.splitlines()]
    if shown[-1] == "...":
        lines[len(shown) - 1 :] = ["..."]
    assert lines == shown


def test_the_learning_bot_of_the_guide_wins_more_than_expert():
    (low,) = re.findall(r"^learner .* \+([\d.]+) to ", page("client/bots/README.md"), re.MULTILINE)
    expert = client.simulate("expert", "textbook", game="limit", hands=10_000, seed=1)
    assert float(low) > expert.chips_interval[1] > 0


def test_the_bot_that_bets(tmp_path):
    (tmp_path / "bot.py").write_text(blocks("protocol.md", "python")[1])
    args = f"cmd:{shlex.quote(sys.executable)} bot.py", "random", "--game", "limit", "--hands", 400
    (pairing,) = json.loads(call("poker-match", *args, "--json", cwd=tmp_path).stdout)["pairings"]
    assert (pairing["forfeits"], pairing["illegal_moves"], pairing["timeouts"]) == (
        [],
        [0, 0],
        [0, 0],
    )


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "pycon")])
def test_the_library_examples(name):
    failed, tried = doctest.testfile(str(ROOT / name), False, encoding="utf-8")
    assert (failed, bool(tried)) == (0, True)


@pytest.mark.parametrize("command", SCRIPTS)
def test_every_flag_is_on_its_commands_page(command):
    flag = re.compile(r"--[a-z][a-z-]*")
    flags = set(flag.findall(call(command, "--help").stdout)) - {"--help", "--version"}
    text = "".join(page(f"{folder}/README.md") for folder in HOMES[command])
    assert flags - set(flag.findall(text)) == set()


def test_every_name_and_code_is_in_the_manual():
    for package, name in ((client, "client/README.md"), (common, "common/README.md")):
        assert [public for public in package.__all__ if f"`{public}" not in page(name)] == []
    source = "".join(path.read_text("utf-8") for path in (ROOT / "server").rglob("*.py"))
    codes = set(re.findall(r'ProtocolError\(\s*"(\w+)"', source)) | FATAL_CODES
    assert [code for code in codes if f"`{code}`" not in page("protocol.md")] == []


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name)):
        path = (ROOT / name).parent / target if target else ROOT / name
        headings = re.findall("^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES[1:] if f"]({name})" not in page("README.md")] == []


def test_the_map_of_the_code_names_real_files():
    the_map = page("tests/README.md").partition("## The tests")[0]
    paths = re.findall(r"`([\w/]+(?:\.py|/))`", the_map)
    real = [f"/{path.relative_to(ROOT).as_posix()}" for path in ROOT.glob("[cs]*/**/*.py")]
    assert len(paths) > 20
    assert [path for path in paths if not any(f"/{path}" in file for file in real)] == []
