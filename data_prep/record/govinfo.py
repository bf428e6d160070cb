"""Fetch daily issues of the Congressional Record from govinfo into the user's cache."""

import logging
import os
import re
import tempfile
import time
import zipfile
import zlib
from collections.abc import Collection
from datetime import date
from pathlib import Path
from typing import IO
from urllib.parse import urljoin

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.writing import atomic
from party_loyalty.data_prep.record.granules import ISSUE_NAME, house_granule, is_granule
from party_loyalty.data_prep.sources.download import SETTLING_TIME, cache_folder

GOVINFO_URL = "https://www.govinfo.gov/content/pkg"
_PAUSE_SECONDS = 1.0
_BUILD_SECONDS = 30  # how long govinfo asks a client to wait while it builds a zip
_TRIES = 10
_FAILURES_IN_A_ROW = 3
_log = logging.getLogger(__name__)


class _Patience(Retry):
    """govinfo answers 503 while it builds a zip, at times with a Retry-After that is no valid header."""

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:
            return _BUILD_SECONDS


def fetch_days(days: Collection[str]) -> list[Path]:
    """The cached archives of these days, fetched one at a time. That of a day without an issue is empty.

    Raises ``DataError``, listing the days, if some that are not cached fail. ``PARTY_LOYALTY_GOVINFO_URL``
    names a mirror.
    """
    folder = cache_folder("govinfo")
    paths = {day: folder / f"CREC-{day}.zip" for day in sorted(days)}
    wanted = [day for day, path in paths.items() if not _is_current(day, path)]
    base = os.environ.get("PARTY_LOYALTY_GOVINFO_URL", GOVINFO_URL).rstrip("/")
    with requests.Session() as session:
        causes = _fetch_all(_Site(session, base), {day: paths[day] for day in wanted})
    if failures := [f"{day} ({cause})" for day, cause in causes.items() if not paths[day].is_file()]:
        more = f" and {len(failures) - 5} more days" if len(failures) > 5 else ""
        raise DataError(
            f"cannot download the Record from {base} for {', '.join(failures[:5])}{more}. Run the command "
            f"again to resume, or pass --record {folder} to go on without these days"
        )
    if causes:
        _log.warning("Using the cached Record of %s, which govinfo may have mended since", ", ".join(causes))
    return [path for path in paths.values() if path.is_file()]


def _is_current(day: str, path: Path) -> bool:
    """Issues come late, or cut short and mended later, so an early copy is good for a day only."""
    if not path.is_file():
        return False
    fetched = date.fromtimestamp(path.stat().st_mtime)
    return fetched == date.today() or fetched > date.fromisoformat(day) + SETTLING_TIME


def _fetch_all(site: _Site, paths: dict[str, Path]) -> dict[str, str]:
    """Why each day that failed did so. A site that is down is left alone."""
    causes, in_a_row = dict.fromkeys(paths, "not tried"), 0
    for day in tqdm(paths, desc="Congressional Record", unit="day", disable=None):
        try:
            site.cache(day, paths[day])
        except requests.RequestException as error:
            answer = error.response
            causes[day] = (
                "the connection failed" if answer is None else f"the server answered {answer.status_code}"
            )
        except zipfile.BadZipFile, zlib.error:
            causes[day] = "the answer is not a sound zip file"
        else:
            del causes[day]
        in_a_row = in_a_row + 1 if day in causes else 0
        if in_a_row == _FAILURES_IN_A_ROW:
            break
    return causes


class _Site:
    def __init__(self, session: requests.Session, base: str) -> None:
        retry = _Patience(
            total=_TRIES,
            connect=1,
            backoff_factor=2,
            backoff_max=_BUILD_SECONDS,
            status_forcelist=(429, 500, 502, 503, 504),
            raise_on_status=False,
        )
        session.mount(urljoin(base, "/"), HTTPAdapter(max_retries=retry))
        session.headers["User-Agent"] = f"party-loyalty {requests.utils.default_user_agent()}"
        self._session, self._base = session, base
        self._issues: dict[str, set[str]] = {}

    def cache(self, day: str, path: Path) -> None:
        """Keep the House's text, a small part of the day's issues. The cache gets all of it or none."""
        listed = self._listed(day[:4])
        # Without a sitemap, as on a mirror, only the usual name can be tried, and no absence is certain.
        issues = sorted(name for name in listed if day in name) if listed else [f"CREC-{day}"]
        texts: dict[str, bytes] = {}
        for name in issues:
            with tempfile.TemporaryFile() as package:
                if not self._package(name, package, exists=bool(listed)):
                    return
                texts |= _house_texts(package)
        with atomic(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as kept:
            for name, text in texts.items():
                kept.writestr(name, text)

    def _listed(self, year: str) -> set[str]:
        """The issues in a year's sitemap. Those of a day with several have a suffix, such as ``-i79``."""
        if year not in self._issues:
            with self._get(urljoin(self._base, f"../sitemap/CREC_{year}_sitemap.xml")) as response:
                if response.status_code != 404:
                    response.raise_for_status()
                self._issues[year] = set(re.findall(rf"/({ISSUE_NAME})/?\s*</loc>", response.text))
        return self._issues[year]

    def _package(self, name: str, file: IO[bytes], *, exists: bool) -> bool:
        """Download an issue, or return False if there is none.

        A web page is the answer both for a day without an issue and for a zip that is being built.
        """
        for _ in range(_TRIES):
            with self._get(f"{self._base}/{name}.zip") as response:
                if response.status_code == 404 and not exists:
                    return False
                response.raise_for_status()
                chunks = response.iter_content(2**20)
                if not (start := next(chunks, b"")).lstrip().startswith(b"<"):
                    file.write(start)
                    file.writelines(chunks)
                    return True
            if not exists:
                return False
            time.sleep(_BUILD_SECONDS)
        raise zipfile.BadZipFile

    def _get(self, url: str) -> requests.Response:
        time.sleep(_PAUSE_SECONDS)
        return self._session.get(url, stream=True, timeout=(15, 120))


def _house_texts(package: IO[bytes]) -> dict[str, bytes]:
    with zipfile.ZipFile(package) as issue:
        files = ((name, issue.read(name)) for name in filter(is_granule, issue.namelist()))
        return {name: content for name, content in files if house_granule(name, content)}
