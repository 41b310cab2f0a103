"""Unpack zip archives that anybody may have made."""

import copy
import errno
import os
import posixpath
import stat
import time
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.server.contest.entries.submissions import MOST_DEPTH, MOST_FOLDER_BYTES, is_litter

MOST_FILES = 10_000
MOST_LEVELS = 2  # of archives in archives
_IS_UTF8 = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_OUR_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE)


class Allowance:
    """What one student's archives may still unpack to."""

    def __init__(self) -> None:
        self._bytes, self._files = MOST_FOLDER_BYTES, MOST_FILES

    def take(self, name: str, members: Sequence[zipfile.ZipInfo]) -> None:
        """A member cannot unpack to more than the size that it states."""
        self._bytes -= sum(member.file_size for member in members)
        self._files -= len(members)
        if self._bytes < 0:
            raise BadInput(
                f"{name} unpacks to over {MOST_FOLDER_BYTES // 10**6} MB; leave out data"
            )
        if self._files < 0:
            raise BadInput(f"{name} holds over {MOST_FILES:,} files; leave out environments")


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, target: Path, allowance: Allowance) -> None:
    """Raise BadInput if it is refused."""
    with _opened(path) as archive:
        _extract(archive, _members(archive), path.name, target, allowance)


def unpack_download(path: Path, target: Path) -> dict[Path, str]:
    """Unpack each file or folder of a class by itself. Return those that are refused, and why."""
    refused = {}
    with _opened(path) as archive:
        members = _members(archive)
        depth, units = _depth_of_class(members), defaultdict(list)
        for member in members:
            units[_parts(member)[: depth + 1]].append(member)
        for parts, unit in units.items():
            try:
                _extract(archive, unit, parts[-1], target, Allowance())
            except BadInput as error:
                refused[place := target.joinpath(*parts)] = str(error)
                with suppress(OSError):  # its student must still be found
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.touch() if _parts(unit[0]) == parts else place.mkdir()
        for member in archive.infolist():  # a student's folder may hold nothing but litter
            folder = _parts(member)[:-1][: depth + 1]
            if not any(is_litter(PurePosixPath(part)) for part in folder):
                with suppress(OSError):
                    target.joinpath(*folder).mkdir(parents=True, exist_ok=True)
    return refused


def check_unpacked(path: Path, refused: Mapping[Path, str]) -> None:
    for place, why in refused.items():
        if place.is_relative_to(path) or path.is_relative_to(place):
            raise BadInput(why)


def names_in(path: Path) -> list[str]:
    with suppress(BadInput), _opened(path) as archive:
        return [member.filename for member in _members(archive)]
    return []


def _depth_of_class(members: Sequence[zipfile.ZipInfo]) -> int:
    """Count the folders that hold the whole class."""
    paths, depth = [_parts(member) for member in members], 0
    while len({parts[depth] for parts in paths if len(parts) > depth + 1}) == 1:
        if any(len(p) == depth + 1 and p[depth].lower().endswith((".py", ".zip")) for p in paths):
            break
        depth += 1
    return depth


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (*_DAMAGE, OSError):
        raise BadInput(f"{path.name} is damaged, or is no zip archive; zip it again") from None
    for member in archive.infolist():
        if not member.flag_bits & _IS_UTF8:  # `zip -r` writes UTF-8 and does not say so
            with suppress(UnicodeError):
                member.filename = member.filename.encode("cp437").decode()
        member.filename = unicodedata.normalize("NFC", member.filename)  # as Python imports it
    return archive


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """Return its path, with nothing that could lead out of a folder."""
    parts = PurePosixPath(member.filename.replace("\\", "/")).parts
    inside = (part for part in parts if part.strip("./") and not part.endswith(":"))
    return tuple(map(_short_enough, inside))


def _short_enough(name: str) -> str:
    """A system's prefix can make a name too long for a disk. Its two ends say what it is."""
    data = name.encode()
    return name if len(data) <= 240 else (data[:200] + data[-40:]).decode(errors="ignore")


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [
        member
        for member in archive.infolist()
        if (parts := _parts(member)) and not any(is_litter(PurePosixPath(one)) for one in parts)
    ]


def _without_links(
    archive: zipfile.ZipFile, members: Sequence[zipfile.ZipInfo]
) -> Iterator[zipfile.ZipInfo]:
    """A link to one of these files becomes a copy of it. Any other is left out."""
    files = {one.filename: one for one in members if not stat.S_ISLNK(one.external_attr >> 16)}
    yield from files.values()
    for link in (one for one in members if one.filename not in files):
        with suppress(*_DAMAGE, KeyError, RuntimeError), archive.open(link) as file:
            target = posixpath.join(link.filename, "..", file.read(1000).decode())
            member = copy.copy(files[posixpath.normpath(target)])
            member.filename = link.filename
            yield member


def _extract(
    archive: zipfile.ZipFile,
    members: Sequence[zipfile.ZipInfo],
    name: str,
    target: Path,
    allowance: Allowance,
) -> None:
    members = [*_without_links(archive, members)]
    allowance.take(name, members)
    for member in members:
        if member.flag_bits & 1:
            raise BadInput(f"{name} is encrypted; zip it with no password")
        # The other methods unpack into memory first, whatever size is stated.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput(f"{name} is compressed in an unusual way; make an ordinary zip")
        if len(parts := _parts(member)) > MOST_DEPTH:
            raise BadInput(f"{name} has folders nested more than {MOST_DEPTH} deep")
        member.filename = "/".join(parts) + ("/" if member.filename[-1] in "/\\" else "")
        try:
            path = Path(archive.extract(member, target))
            if not member.is_dir():
                path.chmod(0o600 | member.external_attr >> 16 & 0o100)
                os.utime(path, (made := time.mktime((*member.date_time, 0, 0, -1)), made))
        except (*_DAMAGE, OverflowError, OSError) as error:
            if isinstance(error, OSError) and error.errno in _OUR_TROUBLE:
                raise Failure(f"cannot unpack {name}: {cause(error)}") from None
            raise BadInput(f"{name} is damaged at {'/'.join(parts)}; zip it again") from None
