"""Time a whole command in a process of its own."""

import os
import subprocess
import sys
import time


def measure(*arguments: object, python: str = sys.executable) -> dict[str, float]:
    """Wall and CPU seconds, peak memory and exit status of ``python ARGUMENTS``, on Linux."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([python, *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return {
        "wall": time.perf_counter() - start,
        "cpu": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss / 1024,
        "exit": process.returncode,
    }
