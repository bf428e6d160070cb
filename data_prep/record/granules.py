"""Read the House's granules, the Record's unit of one item of business, from a folder or an archive."""

import html
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from party_loyalty.data_prep.errors import DataError

ISSUE_NAME = r"CREC-\d{4}-\d\d-\d\d(?:-[iv]\d+)*"

# In place of a page number a name can have anything, such as "null" or "-FrontMatter".
_NAME = re.compile(
    rf"(?P<id>{ISSUE_NAME}-pt(?P<part>\d+)-Pg(?P<section>[HS])(?:(?P<page>\d+)|[a-z-]*?)(?:-(?P<item>\d+))?)"
    r"\.(?P<form>html?|txt)",
    re.I,
)
_DATE = slice(len("CREC-"), len("CREC-1994-01-25"))
_PRINTED_PAGE = re.compile(r"\[Pages? [HS](\d+)")
_HEADER = re.compile(r"\A.{0,600}?^From the Congressional Record Online[^\n]*", re.S | re.M)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# zipfile takes a damaged flag for encryption or an unknown method, both of which are a RuntimeError.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
)


@dataclass(frozen=True)
class Granule:
    """``order`` sorts granules as the Record prints them: by date, part, page and place on the page.

    The page is 0 where neither the name nor the text gives one.
    """

    id: str
    date: str
    order: tuple[str, int, int, float]
    text: str


def house_granule(name: str, content: bytes) -> Granule | None:
    """The granule in a file, or None if the file is anything but proceedings of the House."""
    named = _NAME.fullmatch(PurePosixPath(name).name)
    if not named:
        return None
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\0", "")
    # Some House granules of 1994 have Senate page numbers; their header still names the House.
    if named["section"].upper() != "H" and "\n[House]" not in text[:600]:
        return None
    if named["form"].lower() != "txt":
        text = html.unescape(_TAG.sub("", text))
    day, page = named["id"][_DATE], named["page"] or next(iter(_PRINTED_PAGE.findall(text)), 0)
    order = (day, int(named["part"]), int(page), int(named["item"] or 1))
    return Granule(named["id"], day, order, _HEADER.sub("", text))


def is_granule(name: str) -> bool:
    """Whether a file is named as govinfo names the text of a granule."""
    return _NAME.fullmatch(PurePosixPath(name).name) is not None


def _wanted(name: str, days: Container[str]) -> bool:
    named = _NAME.fullmatch(PurePosixPath(name).name)
    return named is not None and named["id"][_DATE] in days


def _files(path: Path, days: Container[str]) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _files(child, days)
    elif _wanted(path.name, days):
        yield path.name, path.read_bytes()
    elif path.name.lower().endswith(_ARCHIVES):
        try:
            yield from _members(path, days)
        except _DAMAGE as error:
            cause = str(error).partition("\n")[0].rstrip(":") or "it ends early"
            raise DataError(
                f"{path}: the archive is damaged or unreadable ({cause}); get it again"
            ) from error


def _members(path: Path, days: Container[str]) -> Iterator[tuple[str, bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as package:
            for name in package.namelist():
                with package.open(name) as entry:  # opening checks the name against the archive's index
                    if _wanted(name, days):
                        yield name, entry.read()
    else:
        with tarfile.open(path) as bundle:
            for member in bundle:
                if _wanted(member.name, days) and (file := bundle.extractfile(member)):
                    yield member.name, file.read()
            # tarfile takes a bad header for the end, and gzip checks its sum only when read to the last byte.
            if bundle.fileobj.read(-1).strip(b"\0"):
                raise tarfile.ReadError("a header is invalid")


def read_granules(paths: list[Path], days: Container[str]) -> Iterator[Granule]:
    """Each House granule of ``days`` once, from folders, archives and folders of archives."""
    seen = set()
    for path in paths:
        if not path.exists():
            raise DataError(f"{path}: no such folder or archive")
        for name, content in _files(path, days):
            granule = house_granule(name, content)
            if granule and granule.id not in seen:
                seen.add(granule.id)
                yield granule
