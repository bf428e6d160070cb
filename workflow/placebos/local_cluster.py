"""Dask workers on this machine, under a process of their own.

A worker that ``multiprocessing`` starts first reruns its parent's main script, which would start a batch of
its own if the user's script has no main guard. The process in between has no script to rerun.
"""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import dask
from distributed import LocalCluster

# A terminal sends Ctrl-C to all these processes. The client stops them, without a traceback from each.
_IGNORE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """Yield the scheduler's address. The cluster ends with the block, or with this process."""
    script = f"{_IGNORE_CTRL_C}; from {__name__} import serve; serve({workers})"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ) as host:
        assert host.stdout is not None
        try:
            if not (address := host.stdout.readline().strip()):
                raise ChildProcessError("the local Dask workers could not start")
            yield address
        finally:
            host.communicate()


def serve(workers: int) -> None:
    """Print the scheduler's address, and run until standard input closes."""
    with (
        dask.config.set({"distributed.worker.profile.enabled": False}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            preload=[_IGNORE_CTRL_C],
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
