"""Class grading beside nbgrader and otter-grader; or, with `--scale`, at ten times the size."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import other_graders
from nbformat.v4 import new_code_cell
from other_graders import Run, Work

from softmaxlab.checking import Exercise
from softmaxlab.problems import CHAPTERS, EXERCISES
from softmaxlab.publishing.solutions import solutions

CHAPTER = CHAPTERS[0]
SIMPLE = [e for e in CHAPTER.exercises if e.kind.name in ("code", "number")]
peak_megabytes = 0


def class_of(size: int, exercises: Sequence[Exercise], magic: str = "") -> list[Work]:
    """Students whose answers all differ in their text, and of which about a fifth are wrong."""
    rng, right = random.Random(size), solutions(CHAPTER)

    def answer(e: Exercise) -> str:
        name, luck = e.variable, rng.random()
        own = {
            "code": f"{name} = (lambda f: lambda *a: f(*a) * {1 + luck * 1e-13})({name})",
            "number": f"{name} = np.add({name}, {luck * 1e-6})",
            "formula": f"{name} += ' ' * {rng.randrange(200)}",
            "proof": f"{name} += '\\n# {luck}'",
        }
        wrong = f"{name} = " + "lambda *a: " * (e.kind.name == "code") + str(100 + luck)
        return wrong if luck < 0.2 else f"{right[e.id]}\n{own.get(e.kind.name, '')}"

    first = f"{magic}import numpy as np\nfrom softmaxlab import softmax"
    return [[first, *map(answer, exercises)] for _ in range(size)]


def ours(folder: Path, exercises: Sequence[Exercise], students: Sequence[Work]) -> Run:
    """The command, sandboxed, on notebooks that still have their `check` calls."""
    for at, (first, *answers) in enumerate(students):
        checked = (
            f'{a}\ncheck("{e.id}", {e.variable})' for e, a in zip(exercises, answers, strict=True)
        )
        cells = [new_code_cell(source) for source in (f"{first}, check", *checked)]
        other_graders.save(folder / "class" / f"{at}.ipynb", cells)

    def run() -> int:
        global peak_megabytes
        command = [sys.executable, "-m", "softmaxlab", "grade", "class"]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        peak_megabytes = os.wait4(process.pid, 0)[2].ru_maxrss // 1000
        with (folder / "grades" / "grades.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return sum(float(row[e.id]) == EXERCISES[e.id].points for row in rows for e in exercises)

    return run


def timed(run: Run) -> tuple[float, int]:
    started = time.perf_counter()
    right = run()
    return time.perf_counter() - started, right


def compare(scratch: Path, size: int = 100) -> None:
    print("| exercises | softmaxlab, s | times nbgrader's throughput | times otter-grader's |")
    print("|---" * 4 + "|")
    for label, exercises, magic in [
        ("code and numbers", SIMPLE, ""),
        ("the whole chapter", CHAPTER.exercises, ""),
        ("code and numbers, with a magic", SIMPLE, "%time pass\n"),
    ]:
        students = class_of(size, exercises, magic)
        (took, right), *others = (
            timed(setup(scratch / label / setup.__name__, exercises, students))
            for setup in (ours, other_graders.nbgrader, other_graders.otter)
        )
        assert all(theirs == right for _, theirs in others), (right, others)
        print(f"| {label} | {took:.1f} |", " | ".join(f"{t / took:.1f}" for t, _ in others), "|")


def scale(scratch: Path) -> None:
    print("| notebooks | seconds | the largest process, MB |\n|---|---|---|")
    for size in (300, 3000):
        took, _ = timed(ours(scratch / str(size), SIMPLE, class_of(size, SIMPLE)))
        print(f"| {size:,} | {took:.0f} | {peak_megabytes} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (scale if "--scale" in sys.argv else compare)(Path(folder))
