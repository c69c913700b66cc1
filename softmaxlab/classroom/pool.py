"""Grading on every core. Judging is Python's work, so each core gets a process."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from softmaxlab.classroom.course import Course
from softmaxlab.classroom.grading import Grade, Grader
from softmaxlab.classroom.runner import Limits
from softmaxlab.classroom.sandbox import Launcher
from softmaxlab.classroom.submissions import Submission
from softmaxlab.numeric.threads import cores

_grader: Grader


def grade_all(
    submissions: Sequence[Submission], course: Course, launcher: Launcher, limits: Limits, seed: int
) -> Generator[Grade, None, None]:
    """Grade each submission, in order."""
    if (count := min(cores(), len(submissions))) == 1:
        yield from map(Grader(course, launcher, limits, seed).grade, submissions)
        return
    pool = ProcessPoolExecutor(count, None, _prepare, (course.modules, launcher, limits, seed))
    try:
        # `map` would cancel what is waiting, and the pool trips over that when a process dies.
        waiting = deque(pool.submit(_grade, submission) for submission in submissions)
        while waiting:
            yield waiting.popleft().result()
    except BaseException:
        for process in pool._processes.values():  # The pool would wait for what it has begun.
            process.kill()
        raise
    finally:
        pool.shutdown()


def _prepare(modules: Sequence[Path], launcher: Launcher, limits: Limits, seed: int) -> None:
    global _grader
    _grader = Grader(Course(modules), launcher, limits, seed)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _grade(submission: Submission) -> Grade:
    return _grader.grade(submission)


def _end_with_parent() -> None:
    """If `grade` is killed, go too. A worker ends when the process that started it does."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
