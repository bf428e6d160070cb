"""Fetch daily issues of the Congressional Record from govinfo into the user's cache."""

import os
import tempfile
import time
import zipfile
import zlib
from collections.abc import Collection
from datetime import date, timedelta
from pathlib import Path
from typing import IO

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.record.granules import house_granule, is_granule
from party_loyalty.data_prep.sources.download import cache_folder

GOVINFO_URL = "https://www.govinfo.gov/content/pkg"
PAUSE_SECONDS = 1.0
# govinfo answers 503 with Retry-After while it builds a zip, and 429 to a client that asks too often.
RETRY = Retry(
    total=6, connect=1, backoff_factor=2, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)
_FAILURES_IN_A_ROW = 3
_LATEST_PUBLICATION = timedelta(days=30)


def fetch_days(days: Collection[str]) -> list[Path]:
    """The cached archives of the days that have an issue, fetching one at a time those not yet cached.

    Raises ``DataError``, listing the days, if some fail for any reason other than that there is no issue.
    ``PARTY_LOYALTY_GOVINFO_URL`` names a mirror.
    """
    folder = cache_folder("record")
    folder.mkdir(parents=True, exist_ok=True)
    paths = {day: folder / f"CREC-{day}.zip" for day in sorted(days)}
    wanted = [day for day, path in paths.items() if not (path.is_file() or _marker(path).is_file())]
    base = os.environ.get("PARTY_LOYALTY_GOVINFO_URL", GOVINFO_URL).rstrip("/")
    failures, absent, in_a_row = [], [], 0
    with requests.Session() as session:
        session.mount(base, HTTPAdapter(max_retries=RETRY))
        session.headers["User-Agent"] = f"party-loyalty {requests.utils.default_user_agent()}"
        for done, day in enumerate(tqdm(wanted, desc="Congressional Record", unit="day", disable=None), 1):
            cause = _fetch(session, f"{base}/{paths[day].name}", paths[day])
            in_a_row = in_a_row + 1 if cause else 0
            if cause:
                failures.append(f"{day} ({cause})")
            elif not paths[day].is_file():
                absent.append(day)
            if in_a_row == _FAILURES_IN_A_ROW and done < len(wanted):
                failures.append(f"so the {len(wanted) - done} days from {wanted[done]} on were not tried")
                break
            time.sleep(PAUSE_SECONDS)
    # A wrong mirror has no issue for any day, so absence is believed only of a site that gave some.
    if any(paths[day].is_file() for day in wanted):
        for day in absent:
            if date.fromisoformat(day) < date.today() - _LATEST_PUBLICATION:
                _marker(paths[day]).touch()
    if failures:
        raise DataError(
            f"cannot download the Record from {base} for {', '.join(failures)}. Run the command again to "
            f"resume, or pass --record {folder} to go on without these days"
        )
    return [path for path in paths.values() if path.is_file()]


def _marker(path: Path) -> Path:
    """The empty file that stands for a day without an issue, so that a full cache needs no network."""
    return path.with_suffix(".no-issue")


def _fetch(session: requests.Session, url: str, path: Path) -> str:
    """Cache one issue. Returns why that failed, or nothing if it is cached or does not exist."""
    try:
        with (
            session.get(url, stream=True, timeout=(15, 120)) as response,
            tempfile.TemporaryFile() as package,
        ):
            # For a day without an issue the site may redirect to its error page instead of answering 404.
            if response.status_code == 404 or (response.history and response.url.endswith("/error")):
                return ""
            if not response.ok:
                return f"the server answered {response.status_code}"
            package.writelines(response.iter_content(2**20))
            _keep_house(package, path)
    except requests.RequestException:
        return "the connection failed"
    except (zipfile.BadZipFile, zlib.error):
        return "the answer is not a sound zip file"
    return ""


def _keep_house(package: IO[bytes], path: Path) -> None:
    """Keep the House's text, a small part of an issue. The cache gets the file only when it is whole."""
    with (
        zipfile.ZipFile(package) as issue,
        tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch,
    ):
        draft = Path(scratch, path.name)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as kept:
            for name in filter(is_granule, issue.namelist()):
                if house_granule(name, content := issue.read(name)):
                    kept.writestr(name, content)
        draft.replace(path)
