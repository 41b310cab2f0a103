"""Ask an installation everything that a program may rely on.

`python -m tests.release.probe BIN > tests/release/VERSION.json` records the release whose
commands are in the folder BIN. The tests put the same questions to today's code.
"""

import csv
import json
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from operator import itemgetter
from pathlib import Path

from tests.support.peers import PATIENCE

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "server/history-format-1.jsonl"
# Text for people, and values that differ from run to run. Only their type is promised.
FREE = {"message", "server", "token", "output"}
WORDED = {"verdict", "why", "reason", "forfeit", "note", "where", "exploit_problem"}  # in a report
WORDED |= {"first_illegal_move", "first_illegal_moves"}
RANDOM = {"commitment", "secret", "cards"}  # with no seed
# Judgements, which a later release may correct. Only their fields are promised.
JUDGED = {"loss", "interval", "low", "high", "luck", "tier", "leaks", "mistakes"}
JUDGED |= {"named_leaks", "weaknesses", "plays_like", "trend", "exploitability"}
JUDGED |= {"exploitability_interval", "exploitability_low", "exploitability_high"}

COMMANDS = [
    "poker-hand --json 29",
    "poker-hand --json AS AH 5D 5C 6H",
    "poker-hand --json AS AH 5D 5C 6H vs AC AD 5S 5H 4C",
    "poker-hand --json 0 1 2 3 4 13 14 15 16 17",
    "poker-hand --json --advise --opponent-drew 1 AS KS QS JS TS",
    "poker-hand --json --seed 42",
    "poker-hand --json --seed 7 --deck --rng dealer",
    "poker-hand --json --seed 42 --deck --rng classic",
    "poker-hand --json --file hands.txt",
    "poker-hand --json --file bad.txt",
    "poker-hand 52",
    "poker-hand AS AS 5D 5C 6H",
    "poker-replay sample --json",
    "poker-replay sample --json --match 1 --hand 2",
    "poker-replay sample --json --verify",
    "poker-replay false --json --verify",
    "poker-replay damaged --json --verify",
    "poker-replay damaged --summary",
    "poker-replay sample --match 9",
    "poker-replay missing",
    "poker-match pat textbook two=mybot.py --json --hands 40 --seed 1 --jobs 2 --csv out.csv",
    "poker-match expert crash.py --json --hands 10 --seed 2 --turn-seconds 30 --history out.jsonl",
    "poker-match pat",
    "poker-client --solo pat --seed 42 --name Ann",
    "poker-client --solo mybot.py --hands 9",
    "poker-client --solo crash.py --hands 3",
    "poker-client --hotseat --seed 42 --name Ann --name Ben",
    "poker-client --bot missing.py",
    "poker-server --port 70000",
    "poker-replay limit --json",
    "poker-replay limit --json --verify",
    "poker-replay limit --json --review",
    "poker-replay sample --json --review --match 1",
    "poker-replay sample --review --player Nobody",
    "poker-match pat textbook bettor.py --game limit --json --hands 40 --seed 3 --csv out.csv"
    " --in-process",
    "poker-match textbook crash.py --game limit --json --hands 10 --seed 3 --history out.jsonl",
    "poker-match textbook illegal.py --json --hands 10 --seed 3 --csv out.csv",
    "poker-match textbook pat --json --seed 4 --until-clear --in-process --csv out.csv",
    "poker-match pat pat --game limit --json --seed 4 --until-clear --margin 20 --in-process",
    "poker-match pat mybot.py --json --hands 20 --seed 5 --fresh-deals --time-bank 60 --jobs 2",
    "poker-match --grade pat crash.py --json --hands 30 --seed 6 --csv out.csv --jobs 2",
    "poker-match --grade pat --game limit --json --hands 30 --seed 6 --csv out.csv --in-process",
    "poker-match --class class --grade --json --hands 30 --seed 7 --csv out.csv",
    "poker-match --class class --game limit --json --hands 30 --seed 7 --csv out.csv",
    "poker-match --class class --in-process",
    "poker-match pat pat pat --until-clear",
    "poker-client --solo pat --bot bettor.py --game limit --seed 8",
    "poker-client --solo pat --bot crash.py --seed 8",
    "poker-client --solo mybot.py --game limit",
    "poker-match --exploit pat --json --hands 200 --seed 9 --csv out.csv",
    "poker-match --exploit pat --game draw",
    "poker-match novice station maniac rock regular --game limit --json --hands 20 --seed 10"
    " --standings out.csv --in-process",
    "poker-match --class canvas --grade --json --hands 30 --seed 11 --csv out.csv --save s.jsonl",
    "poker-match --class canvas --json --hands 30 --seed 11 --standings out.csv --report site",
    "poker-client --progress --json --record record",
    "poker-client --progress --record missing",
    "poker-client --drill --hands 1 --seed 12 --no-record",
]
PAT = "def exchange(turn): return []\ndef bet(turn): return 'call'"
FILES = {
    "hands.txt": "hand\n2H 9H 4H 5H 7H\n0,1,2,3,4,14,15,16,17,18\n",
    "bad.txt": "2H 9H 4H 5H 7H\n2H 9H\n",
    "mybot.py": "def exchange(turn): return turn.cards[3:]",
    "crash.py": "def exchange(turn): return [] if turn.hand < 2 else 1 / 0\n"
    "def bet(turn): return 'call'",
    "illegal.py": "def exchange(turn): return [] if turn.hand < 2 else ['AS', 'AS']",
    "bettor.py": "def exchange(turn): return turn.cards[2:]\ndef bet(turn): return turn.legal[-1]",
    "class/ann.py": PAT,
    "class/ben/bot.py": PAT.replace("[]", "turn.cards[2:]"),
    "class/crash.py": "1 / 0",
    "class/empty/notes.txt": "",
    "canvas/ann_LATE_007_501_bot.py": PAT,
    "canvas/ben_8_502_bot.py": PAT,
    "canvas/cy_9_503_notes.pdf": "",
    "record": (HERE.parent / "client/record-format-1.jsonl").read_text("utf-8"),
    "limit": SAMPLE.with_name("history-format-2.jsonl").read_text("utf-8"),
    "sample": SAMPLE.read_text("utf-8"),
    "false": SAMPLE.read_text("utf-8").replace('"winner":1', '"winner":2', 1),
    "damaged": SAMPLE.read_text("utf-8") + "rubbish\n",
}


def masked(value, free=FREE):
    if isinstance(value, dict):
        return {k: type(v).__name__ if k in free else masked(v, free) for k, v in value.items()}
    return [masked(item, free) for item in value] if isinstance(value, list) else value


def unjudged(value, judged):
    """Return `value` with each judgement and each sentence cut down to its form."""
    if isinstance(value, dict):
        return {k: form(v) if k in judged else unjudged(v, judged) for k, v in value.items()}
    return [unjudged(item, judged) for item in value] if isinstance(value, list) else value


def form(value):
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return {field: "field" for item in value for field in item}
    if isinstance(value, list):
        return [*map(form, value)]
    return "number" if type(value) in (int, float) else type(value).__name__


def _cells(path, judged):
    heads, *rows = csv.reader(path.read_text().splitlines())
    return [
        heads,
        *([bool(c) if h in judged else c for h, c in zip(heads, r, strict=True)] for r in rows),
    ]


def outcome(start, line):
    """Return a command's exit status, its JSON, and the files that it wrote."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        done = start(*line.split(), cwd=folder, input="3 4 5\n\n")
        found = {"status": done.returncode}
        is_judged = {"--grade", "--exploit", "--review", "--progress"} & set(line.split())
        judged = WORDED | (JUDGED if is_judged else {"tier"})
        if "--json" in line:
            objects = masked([json.loads(row) for row in done.stdout.splitlines()])
            if "--review" in line:  # they come in the order of their losses
                objects.sort(key=itemgetter("player"))
            found["json"] = unjudged(objects, judged)
        if "out.csv" in line:
            found["csv"] = _cells(Path(folder, "out.csv"), judged)
        if "out.jsonl" in line:
            records = map(json.loads, Path(folder, "out.jsonl").read_text().splitlines())
            # A crash is seen as a leave or as a drop, whichever comes first.
            found["history"] = masked(list(records), {"id", "time", "cause"})
    return found


def flags(start, command):
    text = start(command, "--help").stdout
    return sorted(set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE)))


class Caller:
    """A raw player that keeps all that it is sent."""

    def __init__(self, stack, port):
        self.socket = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
        self.file = stack.enter_context(self.socket.makefile("rb"))
        self.heard = []

    def ask(self, until, kind, **fields):
        self.socket.sendall(json.dumps({"type": kind, **fields}).encode() + b"\n")
        return self.until(until)

    def until(self, kind):
        while True:
            self.heard.append(message := json.loads(self.file.readline()))
            if message["type"] == kind:
                return message

    def drop(self):
        self.file.close()
        self.socket.close()


@contextmanager
def _dealer(argv, *args):
    command = argv("poker-server", "--host", "127.0.0.1", "--port", "0", "--quiet", *args)
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        first = re.fullmatch(r"Listening on 127\.0\.0\.1:(\d+)\n", process.stdout.readline())
        yield process, lambda: Caller(stack, int(first[1]))


def _pair(call, **join):
    ann, ben = call(), call()
    ann.ask("waiting", "join", name="Ann", **join)
    ben.start, ann.start = ben.ask("start", "join", name="Bén", **join), ann.until("start")
    return ann, ben


def refusals(argv):
    with _dealer(argv, "--seed", "42", "--hands", "2", "--matches", "1") as (process, call):
        idle = call()
        for kind in ("leave", "nonsense", "join", "resume"):
            idle.ask("error", kind, token="x")
        idle.socket.sendall(b"{oops\n")
        idle.until("error")
        idle.ask("error", "join", protocol=2)
        ann, ben = _pair(call, table="ours")
        ben.ask("error", "exchange", hand=1, discard=[])
        for hand, discard in [(2, []), (1, ["AS"]), (1, [3]), (1, ["5D", "5d"]), (1, "5D")]:
            ann.ask("error", "exchange", hand=hand, discard=discard)
        ann.ask("error", "join", name="Ann")
        ann.ask("error", "entropy", value="00" * 32)
        ann.ask("pong", "ping")
        ann.ask("drawn", "exchange", hand=1, discard=["5D", "4D", "2H"])
        ben.ask("result", "exchange", hand=1, discard=["2S"])
        ben.ask("drawn", "exchange", hand=2, discard=[])
        ann.ask("end", "exchange", hand=2, discard=["ks", "QH"])
        ben.until("end")
        for caller in (idle, ann, ben):
            caller.drop()
        return masked([idle.heard, ann.heard, ben.heard, process.wait(PATIENCE)])


def time_outs(argv):
    with _dealer(argv, "--seed", "1", "--turn-seconds", "0.05") as (_, call):
        ann, ben = _pair(call, hands=9)
        for caller in (ann, ben):
            caller.until("end")
        return masked([ann.heard, ben.heard])


def resumes(argv):
    with _dealer(argv, "--seed", "42", "--turn-seconds", "0") as (process, call):
        ann, ben = _pair(call, hands=3)
        ann.ask("drawn", "exchange", hand=1, discard=["5D"])
        ben.ask("result", "exchange", hand=1, discard=[])
        ben.ask("drawn", "exchange", hand=2, discard=["9D"])
        ann.until("result")
        ann.until("turn")
        ann.drop()
        ben.until("opponent")
        back, usurper, late = call(), call(), call()
        back.ask("turn", "resume", token=ann.start["token"])
        usurper.ask("turn", "resume", token=ann.start["token"])
        back.until("error")
        usurper.ask("end", "leave")
        ben.until("end")
        late.ask("end", "resume", token=ben.start["token"])
        one, two = _pair(call)
        process.terminate()
        for caller in (one, two):
            caller.until("error")
        callers = ann, ben, back, usurper, late, one, two
        return masked([*(caller.heard for caller in callers), process.wait(PATIENCE)])


def entropy_and_password(argv):
    value = b"\1" * 32
    with _dealer(argv, "--password", "sesame", "--turn-seconds", "0") as (_, call):
        stranger, ann, ben, again = call(), call(), call(), call()
        stranger.ask("error", "join", name="Cy")
        join = {"name": "Ann", "password": "sesame", "ticket": "ab" * 32}
        ann.ask("waiting", "join", entropy_hash=sha256(value).hexdigest(), **join)
        ben.ask("start", "join", name="Ben", password="sesame")
        again.ask("start", "join", **join)
        again.ask("turn", "entropy", value=value.hex())
        again.ask("end", "leave")
        ben.until("end")
        return masked([stranger.heard, ben.heard, again.heard], FREE | RANDOM)


def betting(argv):
    """A showdown, a fold, a return in the middle of a hand, and a forfeit with chips in the pot."""
    with _dealer(argv, "--seed", "42", "--turn-seconds", "0") as (_, call):
        call().ask("error", "join", name="Cy", game="stud")
        ann, ben = _pair(call, game="limit", hands=5)
        ann.ask("error", "bet", hand=1, betting="", action="call")
        ben.ask("error", "exchange", hand=1, discard=[])
        for hand, line, action in [(2, "", "call"), (1, "r", "call"), (1, "", "x"), (1, "", 1)]:
            ben.ask("error", "bet", hand=hand, betting=line, action=action)
        ben.ask("acted", "bet", hand=1, betting="", action="raise")
        ann.ask("turn", "bet", hand=1, betting="r", action="call")
        ann.ask("drawn", "exchange", hand=1, discard=["5D", "4D", "2H"])
        ben.ask("drawn", "exchange", hand=1, discard=["2S"])
        ann.until("bet_turn")
        ann.ask("acted", "bet", hand=1, betting="rc/", action="raise")
        ben.ask("result", "bet", hand=1, betting="rc/r", action="call")
        ann.until("result")
        ann.ask("result", "bet", hand=2, betting="", action="fold")
        ben.until("bet_turn")
        ben.ask("acted", "bet", hand=3, betting="", action="raise")
        ann.until("bet_turn")
        ann.drop()
        ben.until("opponent")
        back = call()
        back.ask("bet_turn", "resume", token=ann.start["token"])
        back.ask("acted", "bet", hand=3, betting="r", action="raise")
        back.ask("end", "leave")
        ben.until("end")
        return masked([ann.heard, ben.heard, back.heard])


def late_bets(argv):
    with _dealer(argv, "--seed", "1", "--turn-seconds", "0.05") as (_, call):
        ann, ben = _pair(call, game="limit", hands=9)
        for caller in (ann, ben):
            caller.until("end")
        return masked([ann.heard, ben.heard])


def rematches_and_talk(argv):
    with _dealer(argv, "--seed", "42", "--turn-seconds", "0") as (_, call):
        alone = call()
        alone.ask("error", "say", text="anyone?")
        alone.ask("rematch", "join", name="Cy", rematch=True)
        alone.ask("error", "list")
        ann, ben = _pair(call, rematch=False)
        ann.ask("said", "say", text="good luck, 友")
        ann.ask("error", "say", text="\x1b[2J")
        ann.ask("end", "leave")
        ben.until("end")
        for _ in range(5):
            ben.ask("said", "say", text="well played")
        ben.ask("error", "say", text="really")
        ann.ask("waiting", "join", name="Ann", rematch=True)
        ben.until("rematch")
        ben.ask("start", "join", name="Bén", rematch=True)
        ben.ask("end", "leave")
        ann.until("end")
        ben.drop()
        ann.until("rematch")
        return masked([alone.heard, ann.heard, ben.heard])


def the_board(argv):
    with _dealer(argv, "--seed", "42", "--turn-seconds", "0", "--spectators") as (_, call):
        watcher = call()
        watcher.ask("error", "watch", match=1)
        ann, ben = _pair(call, game="limit", hands=3, table="ours")
        _pair(call, hands=2)
        ben.ask("acted", "bet", hand=1, betting="", action="raise")
        watcher.ask("board", "list")
        watcher.ask("acted", "watch", match=1)
        ann.ask("turn", "bet", hand=1, betting="r", action="call")
        ann.ask("drawn", "exchange", hand=1, discard=["5D", "4D", "2H"])
        ben.ask("drawn", "exchange", hand=1, discard=[])
        ann.until("bet_turn")
        ann.ask("acted", "bet", hand=1, betting="rc/", action="raise")
        ben.ask("result", "bet", hand=1, betting="rc/r", action="call")
        ben.ask("end", "leave")
        watcher.until("end")
        watcher.ask("board", "list")
        return masked(watcher.heard)


CONVERSATIONS = {
    talk.__name__: talk
    for talk in (
        refusals,
        time_outs,
        resumes,
        entropy_and_password,
        betting,
        late_bets,
        rematches_and_talk,
        the_board,
    )
}


def names(python):
    return json.loads(subprocess.check_output([python, "-P", HERE / "names.py"]))


def _record(folder):
    def argv(command, *args):
        return [str(Path(folder, command).absolute()), *args]

    def start(*words, **options):
        return subprocess.run(argv(*words), capture_output=True, text=True, **options)

    commands = sorted({line.split()[0] for line in COMMANDS})
    return {
        "conversations": {name: talk(argv) for name, talk in CONVERSATIONS.items()},
        "commands": {line: outcome(start, line) for line in COMMANDS},
        "flags": {command: flags(start, command) for command in commands},
        **names(Path(folder, "python")),
    }


if __name__ == "__main__":
    sections = (
        f"{json.dumps(section)}:{{\n"
        + ",\n".join(f"{json.dumps(key)}:{json.dumps(value)}" for key, value in rows.items())
        + "\n}"
        for section, rows in _record(sys.argv[1]).items()
    )
    print("{" + ",\n".join(sections) + "}")
