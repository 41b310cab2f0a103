import random
from contextlib import suppress

import pytest

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import LineSplitter, decode

PIECES = [
    b'{"type":"ping"}',
    b"\n",
    b"\n",
    b"\r\n",
    b"\xef\xbb\xbf",
    b"\xff",
    b"[" * 30,
    b'"',
    b"{",
    b"}",
    b" ",
    b"\0",
    "é".encode(),
    b"NaN",
    b"1e999",
    b'{"type":[]}',
    b'"\\ud800"',
]


def outcomes(chunks, limit):
    splitter, found = LineSplitter(limit), []
    for chunk in chunks:
        for line in splitter.feed(chunk):
            try:
                found.append(decode(line, limit))
            except ProtocolError as error:
                found.append(error.code)
                if error.fatal:
                    return found
        assert len(splitter._rest) <= limit + 1
    return found


def test_how_bytes_are_split_makes_no_difference():
    rng, seen = random.Random(1), set()
    for _ in range(2_000):
        data = b"".join(rng.choices(PIECES, k=rng.randrange(1, 30)))
        cuts = sorted(rng.choices(range(len(data)), k=rng.randrange(12)))
        chunks = [data[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        whole = outcomes([data], 60)
        assert outcomes(chunks, 60) == whole
        seen.update(map(str, whole))
    assert seen == {"None", "{'type': 'ping'}", "bad_json", "bad_message", "line_too_long"}


def test_random_bytes_raise_nothing_else():
    rng, accepted = random.Random(2), 0
    for _ in range(5_000):
        line = bytearray(b'{"type":"exchange","hand":1,"discard":["5D"]}')
        line[rng.randrange(len(line))] = rng.randrange(256)
        with suppress(ProtocolError):
            accepted += isinstance(decode(bytes(line))["type"], str)
    assert 0 < accepted < 5_000


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_the_limit_leaves_out_the_line_end(end):
    line = b'{"type":"ping"}'.ljust(4096)
    assert outcomes([line + end[:-1], b"\n"], 4096) == [{"type": "ping"}]
    assert outcomes([line + b" " + end], 4096) == ["line_too_long"]
