import os
from contextlib import closing

import pytest

from drawpoker.common.files import LineLog, replace_files


@pytest.mark.parametrize(("private", "mode"), [(True, 0o600), (False, 0o640)])
def test_a_draft_is_private_and_on_the_disk_before_it_replaces(
    tmp_path, monkeypatch, private, mode
):
    (path := tmp_path / "f").write_bytes(b"old")
    path.chmod(0o640)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd), path.read_bytes())))
    replace_files({str(path): b"fresh"}, private)
    ((draft, then),) = synced
    assert (draft.st_mode & 0o777, draft.st_size, then) == (0o600, 5, b"old")
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (mode, b"fresh")


def test_no_file_is_replaced_unless_all_are_written(tmp_path):
    (path := tmp_path / "f").write_bytes(b"old")
    with pytest.raises(FileNotFoundError):
        replace_files({str(path): b"fresh", str(tmp_path / "none/g"): b""})
    assert path.read_bytes() == b"old" and [*tmp_path.iterdir()] == [path]


@pytest.mark.parametrize(
    ("data", "is_ours"),
    [
        (b"", True),
        (b'{"form', True),
        (b'{"form\n{"format":1,"type":"hand"}\n', True),
        (b'\xef\xbb\xbf\r\n{"format": 12, "type": "hand"}\r\n', True),
        (b'{"format":"csv"}\n', False),
        (b'{\n  "name": "x"\n}\n', False),
        ('{"format":1,"type":"hand"}'.encode("utf-16"), False),
    ],
)
def test_a_log_is_known_by_its_opening(tmp_path, data, is_ours):
    (path := tmp_path / "f").write_bytes(data)
    with closing(LineLog(str(path), read_only=True)) as log:
        assert log.is_ours(b'{"format":1,"type":"') == is_ours
