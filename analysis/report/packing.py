"""Put data into the page in the form that ``scripts/data.js`` reads."""

import base64
import gzip
import json
from typing import Any

import pandas as pd


def columns(table: pd.DataFrame) -> dict[str, list]:
    """A list for each column. JSON has null, but no NaN."""
    return {
        str(name): (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
        for name, column in table.items()
    }


def pack(content: dict[str, Any]) -> str:
    """Compressed JSON in base 64, in which no user's text can be taken for markup."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()
