"""Measuring what a worker, and whatever it has started, is using."""

import contextlib
import time
from dataclasses import dataclass

import psutil

#: The seconds between samples.
INTERVAL = 0.2
#: The grader itself may have been suspended, while the worker went through many steps.
_MOST_CHARGED = 5 * INTERVAL


@dataclass(frozen=True)
class Usage:
    #: Since the last sample: processor time, or time spent asleep. Waiting for a processor is free.
    seconds: float
    megabytes: float
    processes: int


class Meter:
    def __init__(self, pid: int, megabytes: int) -> None:
        self._pid, self._limit = pid, megabytes * 10**6
        self._used = 0.0
        self.due = time.monotonic() + INTERVAL

    def sample(self) -> Usage:
        processes, used, memory, is_busy = [], 0.0, 0, False
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._pid)
            processes = [root, *root.children(recursive=True)]
        for process in processes:
            with contextlib.suppress(psutil.Error), process.oneshot():
                used += sum(process.cpu_times()[:4])  # Its own, and that of children that ended.
                memory += process.memory_info().rss
                is_busy |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if memory > self._limit:
            memory = sum(map(_share_of_memory, processes))
        seconds = max(used - self._used, 0 if is_busy else INTERVAL)
        self._used, self.due = used, time.monotonic() + INTERVAL
        return Usage(min(seconds, _MOST_CHARGED), memory / 10**6, len(processes))


def _share_of_memory(process: psutil.Process) -> int:
    """Slower to find, but it counts once the pages that forked processes have in common."""
    with contextlib.suppress(psutil.Error, AttributeError):  # Only Linux has it.
        return int(process.memory_full_info().pss)
    with contextlib.suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0
