"""Fetch Voteview's files into the user's cache, and keep those of a sitting Congress fresh."""

import json
import logging
import os
import tempfile
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path

import platformdirs
import requests
from tqdm import tqdm

from party_loyalty.data_prep.congresses import opening_day
from party_loyalty.data_prep.errors import DataError

VOTEVIEW_URL = "https://voteview.com/static/data/out"
# How long a publisher is given to add and mend files after the event.
SETTLING_TIME = timedelta(days=30)

type Conditions = dict[str, str]  # the headers that ask for a file only if it has changed

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ADVICE = "To work offline, pass --data (data_dir in Python), a folder with votes/, members/ and rollcalls/"
_log = logging.getLogger(__name__)


def cache_folder(name: str) -> Path:
    """A folder of the user's cache, which ``PARTY_LOYALTY_CACHE`` moves."""
    cache = os.environ.get("PARTY_LOYALTY_CACHE") or platformdirs.user_cache_dir("party-loyalty")
    return Path(cache, name).expanduser()


def download(kinds: Iterable[str], chamber: str, congress: int) -> dict[str, Path]:
    """The cached files of a Congress, by kind. ``PARTY_LOYALTY_VOTEVIEW_URL`` names a mirror.

    A copy from well after the Congress ended is final, so that results can be repeated. Any other is checked
    against the site, and used with a warning if that fails.
    """
    folder, stem = cache_folder("voteview"), f"{chamber[0].upper()}{congress:03d}"
    paths = {kind: folder / kind / f"{stem}_{kind}.csv" for kind in kinds}
    stamp = folder / f"{stem}.json"
    checked, conditions = _last_check(stamp, paths)
    if checked and str(checked - SETTLING_TIME) > opening_day(congress + 1):
        return paths
    try:
        _refresh(paths, stamp, conditions)
    except DataError as error:
        if not checked:
            raise DataError(f"{error}. {_ADVICE}") from error
        message = "Using Congress %d as cached on %s, %d days ago, without any later roll calls: %s"
        _log.warning(message, congress, checked, (date.today() - checked).days, error)
    return paths


def _last_check(stamp: Path, paths: dict[str, Path]) -> tuple[date | None, dict[str, Conditions]]:
    """The day on which all the cached files were last known to be the site's; None if one is missing."""
    if not all(path.is_file() for path in paths.values()):
        return None, {}
    try:
        facts = json.loads(stamp.read_text(encoding="utf-8"))
        return date.fromisoformat(facts["checked"]), facts["conditions"]
    except OSError, ValueError, KeyError:
        return date.fromtimestamp(min(path.stat().st_mtime for path in paths.values())), {}


def _refresh(paths: dict[str, Path], stamp: Path, conditions: dict[str, Conditions]) -> None:
    """Replace the files that changed, but none unless all arrive: they must be of one date."""
    base = os.environ.get("PARTY_LOYALTY_VOTEVIEW_URL", VOTEVIEW_URL).rstrip("/")
    try:
        for path in paths.values():
            path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=stamp.parent) as scratch:
            drafts = {path: Path(scratch, path.name) for path in [*paths.values(), stamp]}
            conditions = {
                kind: _fetch(f"{base}/{kind}/{path.name}", drafts[path], conditions.get(kind, {}))
                for kind, path in paths.items()
            }
            facts = {"checked": str(date.today()), "conditions": conditions}
            drafts[stamp].write_text(json.dumps(facts), encoding="utf-8")
            for path, draft in drafts.items():  # the stamp last, so that an interrupted swap is redone
                if draft.exists():
                    draft.replace(path)
    except OSError as error:
        raise DataError(f"cannot write to the cache {stamp.parent}: {error.strerror}") from error


def _fetch(url: str, draft: Path, conditions: Conditions) -> Conditions:
    """Write the file to ``draft`` unless it is unchanged, and return the conditions for the next time."""
    try:
        with requests.get(url, headers=conditions, stream=True, timeout=(10, 60)) as response:
            if response.status_code == 304:
                return conditions
            if response.status_code != 200:
                raise DataError(f"cannot download {url}: the server answered {response.status_code}")
            if "html" in response.headers.get("Content-Type", ""):  # such as a network's sign-in page
                raise DataError(f"cannot download {url}: the answer is a web page")
            with draft.open("wb") as file, tqdm(desc=draft.name, unit="B", unit_scale=True) as progress:
                for chunk in response.iter_content(2**16):
                    progress.update(file.write(chunk))
    except requests.RequestException as error:
        raise DataError(f"cannot download {url}: the connection failed") from error
    return {ask: response.headers[told] for told, ask in _CONDITIONS.items() if told in response.headers}
