"""Keep BLAS on one thread while a fit runs, so that sums keep their order on any number of cores."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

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
