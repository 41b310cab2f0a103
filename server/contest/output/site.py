"""--report: the folder of pages, their file names, and whose files may be replaced."""

import os
import re
import shutil
import tempfile
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import replace_files
from drawpoker.server.contest.earlier import earlier_name

INDEX_PAGE = "index.html"
PAGE_MARK = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="poker-match">'
_PAGE_NAME = re.compile(r"(index|entry-[a-z0-9-]*[0-9a-f]{12})\.html")
_SEAL = "<!-- as written: "


def page_name(name: str) -> str:
    """Safe on any disk and in a link. The hash keeps Ann and ann, or 李 and 王, apart."""
    words = re.findall(
        "[a-z0-9]+",
        unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()[:40],
    )
    return "-".join(["entry", *words, sha256(name.encode()).hexdigest()[:12]]) + ".html"


def _is_our_page(path: Path) -> bool:
    if not os.path.isfile(path) or path.is_symlink():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(PAGE_MARK)) == PAGE_MARK.encode()
    except OSError:
        return False


def is_report_folder(path: Path) -> bool:
    return _is_our_page(path / INDEX_PAGE)


def check_site(folder: str, names: Iterable[str], others: Iterable[str | None]) -> None:
    """Make the folder, and find out before the contest whether the pages can be written."""
    if not folder:
        raise BadInput("--report needs the name of a folder")
    taken = {os.path.realpath(other) for other in others if other}
    try:
        for path in (Path(folder, page) for page in (INDEX_PAGE, *map(page_name, names))):
            exists = os.path.lexists(path)
            if os.path.realpath(path) in taken or (exists and not _is_our_page(path)):
                raise BadInput(f"--report would overwrite {path}; name another folder")
            if exists:
                path.open("ab").close()
        os.makedirs(folder, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise BadInput(f"--report needs a folder, and {folder} is a file") from None
    except OSError as error:
        raise BadInput(f"cannot write pages in {folder}: {cause(error)}") from None


def save_site(folder: str, pages: Mapping[str, str]) -> Path | None:
    """Return where the earlier pages are kept, if the new ones lack anything of theirs."""
    try:
        os.makedirs(folder, exist_ok=True)
        old = [path for path in Path(folder).iterdir() if _PAGE_NAME.fullmatch(path.name)]
        old = [*filter(_is_our_page, old)]
        kept = None
        if any(_would_lose(path, pages.get(path.name, "")) for path in old):
            (kept := earlier_name(folder)).mkdir()
            for path in old:
                shutil.copy2(path, kept)
        replace_files({os.path.join(folder, name): _sealed(text) for name, text in pages.items()})
    except OSError as error:
        why = f"{cause(error)}; it is left as it was"
        raise Failure(f"cannot write pages in {folder}: {why}") from None
    # The page of an entry that has left would be published with its old result.
    for path in (path for path in old if path.name not in pages):
        try:
            path.unlink()
        except OSError as error:
            raise Failure(f"cannot remove the old page {path}: {cause(error)}") from None
    return kept


def _sealed(text: str) -> bytes:
    return f"{text}{_SEAL}{zlib.crc32(text.encode()):08x} -->\n".encode()


def _would_lose(page: Path, new: str) -> bool:
    """The index only sums up the other pages, unless it was edited, which breaks its seal."""
    old = page.read_bytes()
    if page.name == INDEX_PAGE:
        new = old.decode(errors="replace").rpartition(_SEAL)[0]
    return _sealed(new) != old
