"""Exercises for chapter 3."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from softmaxlab.checking import (
    Chapter,
    Choice,
    Code,
    Counterexample,
    Exercise,
    Mistake,
    Number,
    Option,
    Proof,
)
from softmaxlab.numeric import log_softmax, softmax
from softmaxlab.theorems import NOTATION, library

break_huge_exponents = Exercise(
    "break-huge-exponents",
    "Three digits are enough",
    r"""
    A tutorial says that a modern computer can hold the weight of any score up to 999. No `float64`
    reaches $2 \cdot 10^{308}$, so the tutorial must believe the following.
    """,
    Counterexample(
        "exp(t) < 2 * 10^308",
        ["t"],
        why="That weight is stored as inf, on any machine.",
        given=["t <= 999"],
    ),
    hints=("Take the logarithm of both sides.",),
)

first_entry_nan = Exercise(
    "first-entry-nan",
    "Predict the nan",
    """
    A tutorial says that `nan` marks a value that is too large. Without running it, decide for
    which of these scores the plain formula, in `float64`, gives `nan` as its *first* entry.
    """,
    Choice(
        [
            Option("$(0, 720)$", "the first entry is 1/inf, which is 0. The second is nan."),
            Option("$(720, 0)$"),
            Option("$(-800, 0)$", "the first entry is 0/1, which is 0."),
            Option("$(-800, -790)$"),
            Option("$(709, 709, 709)$", "only the total is inf, so every entry is 0."),
        ],
        why="One is inf/inf. The other is 0/0, where nothing was too large.",
    ),
    hints=("Write down the first weight and the total as the computer would store them.",),
)

total_overflows = Exercise(
    "total-overflows",
    "Room for a vocabulary",
    """
    A language model runs the plain formula in `float32`, and its 50,000 classes all have the same
    score, $t$. Above what $t$ do the probabilities stop summing to 1?
    """,
    Number(
        88.72 - math.log(50_000),
        tolerance=0.1,
        mistakes=[
            (88.72, "That is where one weight overflows. Their total overflows sooner."),
            (709.78 - math.log(50_000), "That is the limit in float64, not float32."),
            (88.72 - math.log10(50_000), "The weights are powers of e: use the natural logarithm."),
            (88.72 / 50_000, "It is the weights that are added up, not the scores."),
        ],
    ),
    hints=("Which is the largest number that the formula has to store?",),
)

break_fixed_shift = Exercise(
    "break-fixed-shift",
    "A generous shift",
    """
    An answer sheet says that subtracting any large $c$ is safe. For that, the total of the shifted
    weights must at least stay clear of underflow, as claimed here.
    """,
    Counterexample(
        "sum(j, exp(x[j] - c)) >= exp(-746)",
        ["x[]", "c"],
        why="Every weight would be stored as 0, and softmax would be 0/0.",
        given=["c >= 1000"],
    ),
    hints=("Try scores that never needed a shift.",),
)

spoiled_scores = Exercise(
    "spoiled-scores",
    "After the call",
    """
    With `careless_softmax` from the text, which begins with `x -= x.max()`, we compare the first
    two of three classes. Without running the code, say what `scores` holds afterwards.

    ```python
    scores = np.array([3.0, 5.0, 4.0])
    careless_softmax(scores[:2])
    ```
    """,
    Number(
        [-2, 0, 4],
        tolerance=0.001,
        mistakes=[
            ([3, 5, 4], "A slice shares its memory with the array, and `-=` writes to it."),
            ([-2, 0, -1], "The function saw only the first two scores."),
            ([*softmax([3, 5]), 4], "Only the subtraction is in place. `np.exp` makes a copy."),
        ],
    ),
    hints=("Which entries does `x` share with `scores`, and what is `x.max()`?",),
)

# Most wrong answers are a way to shift and a way to total. Each is a step and its reason.
_Step = Callable[[Any, int], Any]
_SHIFTS: dict[str, tuple[_Step, str]] = {
    "right": (lambda x, axis: x.max(axis, keepdims=True), ""),
    "none": (lambda x, _: 0, "You do not shift the scores, so the weights overflow or underflow."),
    "batch": (
        lambda x, _: x.max(),
        "You subtract one maximum for the whole batch, so a row far below it underflows. "
        "Each row needs its own.",
    ),
    "columns": (lambda x, _: x.max(0), "Your maximum runs down the columns: check its axis."),
    "flat": (
        lambda x, axis: x.max(axis),
        "Your row maxima are lined up with the columns: the maximum needs `keepdims=True`.",
    ),
    "zero": (
        lambda x, axis: x.max(axis, keepdims=True, initial=0),
        "Your maximum never goes below 0, as when a running maximum starts at 0, so very negative "
        "scores are not shifted. Start from the first score, or from -inf.",
    ),
    "least": (
        lambda x, axis: x.min(axis, keepdims=True),
        "You subtract the smallest score, so a wide gap still overflows. Subtract the largest.",
    ),
    "mean": (
        lambda x, axis: x.mean(axis, keepdims=True),
        "You subtract the mean, so a score far above it still overflows. Subtract the largest.",
    ),
}
_TOTALS: dict[str, tuple[_Step, str]] = {
    "right": (lambda w, axis: w.sum(axis, keepdims=True), ""),
    "batch": (lambda w, _: w.sum(), "You use one sum for the whole batch, not one for each row."),
    "columns": (lambda w, _: w.sum(0), "Your sum runs down the columns: check its axis."),
    "flat": (
        lambda w, axis: w.sum(axis),
        "Your row totals are lined up with the columns: the sum needs `keepdims=True`.",
    ),
}
_BOTH = {
    "columns": "You use the wrong axis: you normalise each column, and it should be each row.",
    "flat": "Your row maxima and totals are lined up with the columns: both need `keepdims=True`.",
}
_AXIS_ONE = "A 1-D array has no axis 1. The last axis of any array is `axis=-1`."
_IN_PLACE = "You shift the caller's array in place. Write `x = x - c`, not `x -= c`."
_SINGLE_SLIPS = [(a, "right") for a in _SHIFTS if a != "right"]
_SINGLE_SLIPS += [("right", "batch"), ("right", "flat"), *[(a, a) for a in ("batch", *_BOTH)]]


def _softmax(x: Any, shift: str = "right", total: str = "right", axis: int = -1) -> Any:
    weights = np.exp(x - _SHIFTS[shift][0](x, axis))
    return weights / _TOTALS[total][0](weights, axis)


def _log_softmax(x: Any, shift: str = "right", total: str = "right", axis: int = -1) -> Any:
    gaps = x - _SHIFTS[shift][0](x, axis)
    return gaps - np.log(_TOTALS[total][0](np.exp(gaps), axis))


def _reason(shift: str, total: str) -> str:
    if shift == total and shift in _BOTH:
        return _BOTH[shift]
    return f"{_TOTALS[total][1]} {_SHIFTS[shift][1]}".strip()


def _slips(function: Callable[..., Any], pairs: Iterable[tuple[str, str]]) -> Iterator[Mistake]:
    """`function` with each pair of a shift and a total, and then with `axis=1` for `axis=-1`."""
    for shift, total in pairs:
        if why := _reason(shift, total):
            yield Mistake(partial(function, shift=shift, total=total), why)
    for shift, total in (
        ("right", "right"),
        ("flat", "flat"),
        *product(["none"], ["right", "flat"]),
    ):
        why = f"{_reason(shift, total)} {_AXIS_ONE}".strip()
        yield Mistake(partial(function, shift=shift, total=total, axis=1), why)


def _in_place(function: Callable[..., Any], shift: str, total: str, x: Any) -> Any:
    x -= _SHIFTS[shift][0](x, -1)
    return function(x, "none", total)


def _shifts_in_place(function: Callable[..., Any]) -> Iterator[Mistake]:
    for pair in (("right", "right"), ("batch", "right"), ("batch", "batch")):
        why = f"{_IN_PLACE} {_reason(*pair)}".strip()
        yield Mistake(partial(_in_place, function, *pair), why)


def _looped(finish: Callable[..., Any], shift: str, x: Any) -> Any:
    """With `math` and Python's floats, which raise where NumPy gives inf or nan."""
    if x.ndim > 1:
        return [_looped(finish, shift, row) for row in x]
    gaps = (x - _SHIFTS[shift][0](x, -1)).tolist()
    total = sum(map(math.exp, gaps))
    return [finish(gap, total) for gap in gaps]


def _loops(*finishes: Callable[..., Any]) -> Iterator[Mistake]:
    for finish, shift in product(finishes, ("none", "zero")):
        yield Mistake(partial(_looped, finish, shift), _SHIFTS[shift][1])


def _weights(x: Any) -> Any:
    return np.exp(x - x.max(-1, keepdims=True))


def _lse_first(x: Any) -> Any:
    return x - np.logaddexp.reduce(x, -1, keepdims=True)


def _clipped(limit: float, x: Any) -> Any:
    return _softmax(x.clip(-limit, limit))


_LSE_FIRST = (
    "You form log-sum-exp and then subtract it. Beside a huge M, the logarithm of the total is "
    "rounded away. Subtract M from the scores first, and never add it back."
)
_CLIPPED = "You clip the scores, which changes their gaps. A shift keeps the gaps as they are."

stable_softmax = Exercise(
    "stable-softmax",
    "A softmax that survives",
    """
    `logits` is a 1-D or 2-D array of finite floats, of any size and sign. Return its softmax along
    the last axis, and leave the array as you found it. Do not use a library's softmax.
    """,
    Code(
        "logits",
        cases=lambda rng: [
            ([2.0, 1.0, 0.0],),
            ([[0.0, 1.0], [0.0, 3.0]],),
            ([800.0, 500.0, 600.0],),
            ([-10000.0, -10000.0],),
            ([[0.0, 1.0], [1000.0, 1001.0]],),
            ([[2.0, 1.0, 0.0], [-9000.0, -9001.0, -9003.0]],),
            ([[0.0, 2000.0], [1.0, 2003.0]],),
            ([-30000.0, 0.0, 30000.0],),
            ([0.0, 1000.0],),
            ([3.0, 5.0**100],),
            ([1e17, 1e17],),
            ([7.0],),
            ([[1.0, 2.0, 3.0]],),
            *[(rng.uniform(-8, 8, shape),) for shape in (50, (6, 6), (30, 4))],
        ],
        reference=softmax,
        task_of=["softmax", "log_softmax"],
        mistakes=[
            # The simplest explanation comes first. One answer often has two mistakes.
            *_slips(_softmax, _SINGLE_SLIPS),
            *[
                Mistake(partial(_softmax, shift=shift, total=total), _reason(shift, total))
                for shift, total in product(("right", "none", "batch", "flat", "zero"), _TOTALS)
                if (shift, total) not in (*_SINGLE_SLIPS, ("right", "right"))
            ],
            *_shifts_in_place(_softmax),
            *_loops(lambda gap, z: math.exp(gap) / z, lambda gap, z: np.exp(gap) / z),
            *[
                Mistake(
                    lambda x, add=add: np.exp(x - max(x)) / add(np.exp(x - max(x))),
                    "Python's own `max` cannot take a batch. Use `np.max`, with an axis.",
                )
                for add in (sum, np.sum)
            ],
            Mistake(
                lambda x: _weights(x) / np.exp(x).sum(-1, keepdims=True),
                "You shift the scores on top and not in the total. Both need the same shift.",
            ),
            Mistake(lambda x: np.exp(_lse_first(x)), _LSE_FIRST),
            *[Mistake(partial(_clipped, limit), _CLIPPED) for limit in (50, 100, 500, 700, 709)],
            Mistake(_weights, "Those are the shifted weights. Divide them by their total."),
            Mistake(
                lambda x: _softmax(-x, "least"), "Your lowest score wins: use x - M, not M - x."
            ),
            Mistake(lambda x: _softmax(_softmax(x)), "You apply softmax twice."),
        ],
    ),
    hints=(
        "Each row needs its own shift and its own total. `axis=-1` suits both shapes.",
        "Print the shapes of your shifts and totals. For 2-D input, both should be `(rows, 1)`.",
    ),
    points=3,
)

break_lse_shift = Exercise(
    "break-lse-shift",
    "A shift that is not free",
    "A tutorial shifts the scores inside log-sum-exp, and claims that nothing has changed.",
    Counterexample("LSE(x + c) = LSE(x)", ["x[]", "c"], why="The two sides differ by exactly c."),
    hints=("What is log-sum-exp of a single score?",),
)

prove_shifted_log = Exercise(
    "prove-shifted-log",
    "Log-softmax from the gaps",
    "Prove that the safe formula for log-softmax is right.",
    Proof(
        "log(p[i]) = x[i] - M - log(sum(j, exp(x[j] - M)))",
        definitions=NOTATION,
        library=library(before="log-softmax-twice"),
    ),
    hints=(
        "Start from the right side. Which factor do all the terms of the sum share?",
        "Take that factor out, then split the logarithm of the product.",
    ),
    points=3,
)

log_underflow_gap = Exercise(
    "log-underflow-gap",
    "The first minus infinity",
    """
    A thousand classes tie for the lead, and one more trails them by $d$. A program computes the
    shifted softmax in `float16`, then takes `np.log`. Beyond what gap $d$ does it report `-inf`?
    """,
    Number(
        17.33 - math.log(1000),
        tolerance=0.1,
        mistakes=[
            (17.33, "That is where the weight underflows. The probability is smaller still."),
            (17.33 + math.log(1000), "Dividing by the total brings underflow nearer, not further."),
            (
                24 * math.log(2) - math.log(1000),
                "That gives the smallest positive float16. Anything over half of it rounds up.",
            ),
            (11.09, "That is the limit for overflow. Here the trouble is underflow."),
        ],
    ),
    hints=("Find the trailing class's probability. Below what size is a `float16` stored as 0?",),
    points=2,
)

break_log_epsilon = Exercise(
    "break-log-epsilon",
    "A harmless constant?",
    "A tutorial says that adding $10^{-12}$ can hardly move a logarithm, and certainly not by 10.",
    Counterexample(
        "log(p[i] + 10^(-12)) <= log(p[i]) + 10",
        ["x[]"],
        why="No constant is small beside every probability.",
        definitions=NOTATION,
    ),
    hints=("Small compared with what? Choose two scores, and think about the lower one.",),
)

# What log(p + eps) returns depends on eps, so each likely value is a mistake of its own.
_EPSILONS = [10.0**-k for k in (*range(2, 21), 24, 25, 30, 32, 40, 45, 50, 100, 200, 300, 308)]
_EPSILONS += [2.0**-k for k in (23, 52, 126, 1022, 1074)]  # The constants of `np.finfo`.


_LOG_OF_ZERO = (
    "You take log(softmax(x)). A tiny probability is stored as 0 before the logarithm sees it. "
    "Subtract from the scores instead."
)
_PADDED = (
    "You take log(p + eps), or clip p at eps. That gives every very unlikely class the same "
    "value, log(eps). Work from the scores, and never form p."
)


def _padded_log(pad: Callable[..., Any], epsilon: float, shift: str, x: Any) -> Any:
    return np.log(pad(_softmax(x, shift), epsilon))


def _padded_logs() -> Iterator[Mistake]:
    for pad, epsilon in product((np.add, np.maximum), _EPSILONS):
        yield Mistake(partial(_padded_log, pad, epsilon, "right"), _PADDED)
    for epsilon in (10.0**-k for k in range(5, 16)):
        yield Mistake(partial(_padded_log, np.add, epsilon, "none"), _PADDED)
        yield Mistake(
            partial(_padded_log, lambda p, e: p.clip(e, 1 - e), epsilon, "right"), _PADDED
        )


stable_log_softmax = Exercise(
    "stable-log-softmax",
    "Log-probabilities that survive",
    """
    `logits` is a 1-D or 2-D array of finite floats, which may be as large as $10^{17}$. Return the
    logarithm of its softmax along the last axis, and leave the array as you found it. Do not use a
    library's log-softmax.
    """,
    Code(
        "logits",
        cases=lambda rng: [
            ([0.0, -1000.0],),
            ([2.0, 1.0, 0.0],),
            ([[0.0, 1.0], [0.0, 3.0]],),
            ([800.0, 500.0, 600.0],),
            ([-5000.0, -5000.0],),
            ([[0.0, 1.0], [1000.0, 1001.0]],),
            ([[1000.0, 1001.0, 999.0], [-5000.0, -5000.0, -9000.0]],),
            ([1e17, 1e17],),
            *[(rng.uniform(-2, 2, shape),) for shape in (20, (9, 4))],
        ],
        reference=log_softmax,
        task_of=["log_softmax"],
        floor=1e-10,
        mistakes=[
            Mistake(lambda x: np.log(_softmax(x)), _LOG_OF_ZERO),
            Mistake(lambda x: np.log(_softmax(x, "none")), _LOG_OF_ZERO),
            Mistake(
                partial(_looped, lambda gap, z: math.log(math.exp(gap) / z), "right"), _LOG_OF_ZERO
            ),
            *_slips(_log_softmax, _SINGLE_SLIPS),
            *_shifts_in_place(_log_softmax),
            *_loops(lambda gap, z: gap - math.log(z)),
            Mistake(
                lambda x: _log_softmax(x) + x.max(-1, keepdims=True),
                "You shift the scores inside the sum, and not outside it. LSE moves with a shift.",
            ),
            Mistake(
                lambda x: x - np.logaddexp.reduce(x, -1),
                "Your log-sum-exps are lined up with the columns: they need `keepdims=True`.",
            ),
            Mistake(_lse_first, _LSE_FIRST),
            Mistake(lambda x: -_log_softmax(x), "Check the sign: no log-probability is above 0."),
            Mistake(
                lambda x: _log_softmax(_softmax(x)),
                "You apply softmax twice. Log-softmax takes the scores, not the probabilities.",
            ),
            *_padded_logs(),
        ],
    ),
    hints=(
        "The only number whose logarithm you need lies between 1 and $n$.",
        "Keep the shifted scores in a variable. You need them twice.",
    ),
    points=3,
)

break_finite_mask = Exercise(
    "break-finite-mask",
    "The forbidden favourite",
    """
    A program masks one class with a score of $-10000$, and keeps others with scores $x$. Its author
    is sure that the masked class gets less than half of the probability. Keep your scores
    within a million of 0.
    """,
    Counterexample(
        "exp(-10000) / (exp(-10000) + sum(j, exp(x[j]))) < 1/2",
        ["x[]"],
        why="A finite score is low only in comparison with the others.",
    ),
    hints=("Only the gaps matter. Can the masked class be the leader?",),
)

_LOWEST = float(np.finfo(float).min)
_FILLS = (-10, -20, -30, -50, -1e9, -1e30, _LOWEST)
_NO_USE_MASKED = ("least", "mean")  # With a mask, both of these shifts are -inf.
_FINITE = (
    "You mask with a finite number in place of -inf. A masked class then competes with any real "
    "score that is as low."
)


def _masked(x: Any, keep: Any, fill: float = -np.inf, **steps: Any) -> Any:
    return _softmax(np.where(keep, x, fill), **steps)


def _masked_late(x: Any, keep: Any) -> Any:
    weights = _weights(x) * keep
    return weights / weights.sum(-1, keepdims=True)


def _masked_in_place(x: Any, keep: Any) -> Any:
    x[~keep] = -np.inf
    return _softmax(x)


softmax_with_mask = Exercise(
    "softmax-with-mask",
    "Rule some classes out",
    """
    `logits` is a 1-D or 2-D array of any finite floats, and `keep` is a Boolean array of the same
    shape, with at least one `True` in each row. Return the softmax of the kept entries along the
    last axis, with 0 for the others. Change neither array, and use your own softmax.
    """,
    Code(
        "logits, keep",
        cases=lambda rng: [
            ([2.0, 1.0, 0.0], [False, True, True]),
            ([[0.0, 1.0], [0.0, 3.0]], [[True, False], [True, True]]),
            ([1000.0, 1001.0, 1900.0], [True, True, False]),
            ([[0.0, 1.0, 2.0], [1000.0, 1001.0, 1002.0]], [[True, True, False]] * 2),
            ([-2e9, -3e9, 0.0], [True, True, False]),
            ([_LOWEST, 0.0], [True, False]),
            ([1e17, 1e17, 0.0], [True, True, False]),
            (rng.uniform(-8, 8, (5, 7)), np.tri(5, 7, dtype=bool)),
        ],
        reference=lambda x, keep: softmax(x, where=keep),
        task_of=["softmax", "log_softmax"],
        floor=1e-30,
        mistakes=[
            # One stand-in for each way to fail the cases: all from -100 to -1e9 act alike.
            *[Mistake(partial(_masked, fill=fill), _FINITE) for fill in _FILLS],
            Mistake(lambda x, keep: _masked(x, keep, -1e9) * keep, _FINITE),
            Mistake(partial(_masked, fill=0), "A score of 0 still has a weight of 1."),
            Mistake(lambda x, keep: _masked(x, ~keep), "Your mask is reversed: `True` means keep."),
            Mistake(
                lambda x, keep: _softmax(x) * keep,
                "You mask after dividing by the total, so what is left sums to less than 1.",
            ),
            Mistake(
                _masked_late,
                "You mask the weights, which is too late: a high masked score has already caused "
                "an underflow or an overflow. Mask the scores, then shift.",
            ),
            Mistake(
                lambda x, keep: _softmax(x + (1 - keep) * -np.inf),
                "You multiply the mask by infinity, and 0 times inf is nan. Try `np.where`.",
            ),
            Mistake(
                lambda x, keep: np.exp(x) * keep / (np.exp(x) * keep).sum(-1, keepdims=True),
                _SHIFTS["none"][1],
            ),
            Mistake(lambda x, keep: np.exp(_lse_first(np.where(keep, x, -np.inf))), _LSE_FIRST),
            Mistake(_masked_in_place, "You write the mask into the caller's array. Make a copy."),
            *_slips(_masked, [pair for pair in _SINGLE_SLIPS if pair[0] not in _NO_USE_MASKED]),
        ],
    ),
    hints=("Which score has a weight of exactly 0?", "Should the mask or the maximum come first?"),
    points=3,
)

rounding_budget = Exercise(
    "rounding-budget",
    "An error budget",
    """
    The shifted formula is run on the scores $(5000, 5000, 4999, 4970)$. By the rounding theorem,
    the relative error of the last probability is at most how many times $u$?
    """,
    Number(
        36.155,
        tolerance=0.01,
        mistakes=[
            (36, "You left out the mean gap, which is how the other weights' errors get in."),
            (
                43.75,
                "The mean gap is weighted by the probabilities, so the gap of 30 hardly counts.",
            ),
            (36.368, "The mean gap is weighted by the probabilities: divide by the total weight."),
            (6.155, "That is the bound for a leader. The last class adds its own gap."),
            (4976.155, "The bound has the gap below the leader, not the score itself."),
        ],
    ),
    hints=(
        "Write down the four gaps $d_j$, and then the four probabilities.",
        r"Only one class adds anything noticeable to $\bar d$.",
    ),
    points=2,
)

CHAPTER = Chapter(
    3,
    "computing",
    "Computing softmax",
    (
        break_huge_exponents,
        first_entry_nan,
        total_overflows,
        break_fixed_shift,
        spoiled_scores,
        stable_softmax,
        break_lse_shift,
        prove_shifted_log,
        log_underflow_gap,
        break_log_epsilon,
        stable_log_softmax,
        break_finite_mask,
        softmax_with_mask,
        rounding_budget,
    ),
)
