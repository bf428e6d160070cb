"""Fetch Voteview's files into the user's cache."""

import os
from pathlib import Path

import pooch
import requests

from party_loyalty.data_prep.errors import DataError

VOTEVIEW_URL = "https://voteview.com/static/data/out"
_ADVICE = "To work offline, pass --data (data_dir in Python), a folder with votes/, members/ and rollcalls/"


def download(kind: str, name: str) -> Path:
    """The cached copy of Voteview's ``kind/name``, fetched if it is not there yet.

    The environment variables ``PARTY_LOYALTY_CACHE`` and ``PARTY_LOYALTY_VOTEVIEW_URL`` choose another cache
    and a mirror. pooch moves a file into place only when it is whole.
    """
    cache = Path(os.environ.get("PARTY_LOYALTY_CACHE") or pooch.os_cache("party-loyalty")).expanduser()
    folder = cache / "voteview" / kind
    if (folder / name).is_file():
        return folder / name
    url = f"{os.environ.get('PARTY_LOYALTY_VOTEVIEW_URL', VOTEVIEW_URL).rstrip('/')}/{kind}/{name}"
    downloader = pooch.HTTPDownloader(
        progressbar=True, timeout=30, chunk_size=2**16, hooks={"response": _refuse_page}
    )
    try:
        # Voteview changes its files in place, so no hash is known beforehand; the Dataset records it.
        return Path(pooch.retrieve(url, known_hash=None, fname=name, path=folder, downloader=downloader))
    except requests.RequestException as error:
        answer = error.response
        cause = "the connection failed" if answer is None else f"the server answered {answer.status_code}"
        raise DataError(f"cannot download {url}: {cause}. {_ADVICE}") from error


def _refuse_page(response: requests.Response, **_: object) -> None:
    """Keep a network's sign-in page out of the cache, where it would stay for good."""
    if response.status_code == 200 and "html" in response.headers.get("Content-Type", ""):
        raise DataError(f"cannot download {response.url}: the answer is a web page. {_ADVICE}")
