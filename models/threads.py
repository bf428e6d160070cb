"""Use many cores in ways that keep every sum in its order, so that a seed gives one result."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

VOTES_PER_PART = 200_000  # with fewer, waking a thread costs more than it saves

_crew = threading.local()
_lock, _limit, _users = threading.Lock(), ExitStack(), set[object]()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so of overlapping fits the first sets it and the last lifts it."""
    user = object()
    with _lock:
        if not _users:
            _limit.enter_context(threadpool_limits(1))
        _users.add(user)
    try:
        yield
    finally:
        with _lock:
            _users.remove(user)
            if not _users:
                _limit.close()


def count_cores(cores: int | None) -> int:
    """By default all."""
    return cores or os.cpu_count() or 1


@contextmanager
def crew(cores: int) -> Iterator[None]:
    """Let this thread's passes over the votes use this many cores."""
    before = getattr(_crew, "own", None)
    with ThreadPoolExecutor(cores) as pool:
        _crew.own = pool, cores
        try:
            yield
        finally:
            _crew.own = before


def in_parts(kernel: Callable, votes: int, *arguments: Any) -> None:
    """Call ``kernel(*arguments, part, parts)`` for each of as many parts as the crew and the work allow."""
    pool, cores = getattr(_crew, "own", None) or (None, 1)
    parts = max(min(cores, votes // VOTES_PER_PART), 1)
    others = [pool.submit(kernel, *arguments, part, parts) for part in range(1, parts)] if pool else []
    kernel(*arguments, 0, parts)
    for other in others:
        other.result()
