"""How long `check` takes on each solution, the first time that it sees that exercise."""

import contextlib
import io
import statistics
import time
from collections import defaultdict
from typing import Any

from softmaxlab import check, proof
from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing.solutions import solutions
from softmaxlab.publishing.worksheets import preamble

if __name__ == "__main__":
    proof.decide("a^2 - 1 = (a - 1) * (a + 1)")  # The first formula also loads the checker.
    times = defaultdict(list)
    for chapter in CHAPTERS:
        names: dict[str, Any] = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join([preamble(chapter), *solutions(chapter).values()]), names)
        for exercise in chapter.exercises:
            started = time.perf_counter()
            assert check(exercise.id, names[exercise.variable]).passed
            times[exercise.kind.name].append(time.perf_counter() - started)
    print("| kind | exercises | median, s | slowest, s |\n|---|---|---|---|")
    for kind, took in sorted(times.items()):
        print(f"| `{kind}` | {len(took)} | {statistics.median(took):.4f} | {max(took):.3f} |")
