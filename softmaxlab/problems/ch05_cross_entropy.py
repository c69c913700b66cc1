"""Exercises for chapter 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from softmaxlab.checking import (
    Chapter,
    Code,
    Counterexample,
    Exercise,
    Formula,
    Mistake,
    Number,
    Proof,
)
from softmaxlab.checking.calls import Call
from softmaxlab.checking.kind import Judgement, wrong
from softmaxlab.numeric import cross_entropy, cross_entropy_grad, logsumexp, softmax
from softmaxlab.theorems import NOTATION, library
from softmaxlab.theorems.ch05_cross_entropy import LOSS

_TWICE = (
    "You apply softmax twice, so even a confident right answer has a sizeable loss. "
    "Log-sum-exp should see the scores, not the probabilities."
)
_LOG_OF_ZERO = (
    "You take the logarithm of softmax, but a tiny probability has already rounded to 0 by then. "
    "Work from the scores, with log-sum-exp."
)
_NO_SHIFT = "Far from 0, the weights overflow or all round to 0. Subtract each row's maximum first."
_ONE_TOTAL = "You take one total for the whole batch. Each row needs its own: look at `axis`."
_WRONG_AXIS = "You normalise down the columns. The classes lie along each row, which is `axis=1`."
_DIAGONAL = (
    "Your rows do not sum to 0: only the true class has a slope. That comes from using only the "
    "Jacobian's diagonal. The other scores affect the loss too."
)
_ALL_LABELS = (
    "Indexing with `[:, labels]` picks every label's column in every row. Pair each row with its "
    "own label, by giving a list of rows as well."
)

#: Single rows whose true class is 1, 1000 and 3000 behind. They follow the first case.
_BEHIND = [([[0.0, -gap]], [1]) for gap in (1, 1000, 3000)]


class _Loss(Code):
    """Also names a mistake by what the loss does as the true class falls far behind.

    A list of wrong functions cannot hold every epsilon, or every mixture of two mistakes.
    """

    def _diagnose(self, calls: Sequence[Call], failed: Sequence[int]) -> Judgement:
        judgement = super()._diagnose(calls, failed)
        if judgement.mistake:
            return judgement
        near, far, farther = (np.sum(call.get("value", np.nan)) for call in calls[1:4])
        one_behind = np.log(1 + np.e)  # A second softmax sees no larger gap than this.
        starts_right = abs(near - one_behind) < 0.05
        flat = np.isfinite(far) and abs(far - farther) < 1e-6
        if flat and abs(far - one_behind) < 1e-3 and 0.9 < near < 1:
            reason = _TWICE
        elif starts_right and flat and far > 2:
            reason = (
                f"Your loss stops rising at {far:.1f}, as if no probability could be below about "
                f"{np.exp(-far):.2g}. That comes from adding an epsilon, or from clipping. Work "
                "from the scores, with log-sum-exp, and you will need neither."
            )
        elif starts_right and not np.isfinite(far):
            reason = _LOG_OF_ZERO
        else:
            return judgement
        return wrong(f"{reason} {self._evidence(calls[2], 2)}")


def _batches(rng: "np.random.Generator") -> list[tuple[Any, Any]]:
    shapes = ((5, 5), (30, 7))
    return [(rng.normal(0, 3, (m, n)), rng.integers(n, size=m, dtype=np.int32)) for m, n in shapes]


def _true(values: Any, labels: Any) -> Any:
    """Each row's entry for its true class."""
    return values[np.arange(len(labels)), labels]


def _one_hot(logits: Any, labels: Any) -> Any:
    return np.eye(logits.shape[1])[labels]


def _unshifted(logits: Any) -> Any:
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def _in_probabilities(logits: Any, labels: Any) -> Any:
    """The slopes of the loss in the probabilities."""
    return -_one_hot(logits, labels) / softmax(logits)


def _pass_back(p: Any, v: Any) -> Any:
    return p * (v - (p * v).sum(axis=1, keepdims=True))


def _loss_after_shift(shifted: Any, labels: Any) -> Any:
    return np.log(np.exp(shifted).sum(axis=1)) - _true(shifted, labels)


_BY_HAND = np.array([1, -1, 2])
loss_by_hand = Exercise(
    "loss-by-hand",
    "The loss by hand",
    """
    A photograph of a cat gets the scores $(1, -1, 2)$ for cat, dog and hen. With a calculator
    and no library, find its cross-entropy loss.
    """,
    Number(
        cross_entropy(_BY_HAND, 0),
        tolerance=0.001,
        mistakes=[
            (softmax(_BY_HAND)[0], "That is the cat's probability. Now take minus its logarithm."),
            (cross_entropy(_BY_HAND, 2), "That is the loss for a hen. Use the true class."),
            (cross_entropy(_BY_HAND, 1), "That is the loss for a dog. The cat's score is first."),
            (cross_entropy(_BY_HAND, 0) / 3, "The loss is a sum over the classes, not a mean."),
            (cross_entropy(_BY_HAND, 0) / np.log(10), "Use the natural logarithm, not base 10."),
            (cross_entropy(_BY_HAND, 0) / np.log(2), "Use the natural logarithm, not base 2."),
        ],
    ),
    hints=("The target is one-hot. Which of the three probabilities do you need?",),
)

stable_loss = Exercise(
    "stable-loss",
    "A loss that survives large scores",
    """
    Each row of the 2-D array `logits` holds the scores for one example, and `labels` holds the
    index of each row's true class, counting from 0. Return a 1-D array of each row's
    cross-entropy. The scores are finite, but may be thousands apart. You may use a library's
    `logsumexp`, but not its `cross_entropy`.
    """,
    _Loss(
        "logits, labels",
        cases=lambda rng: [
            ([[5.0, 0.0], [1.0, 2.0]], [0, 1]),
            *_BEHIND,
            ([[2.0, 1.0, 0.0], [0.0, 3.0, 5.0]], [1, 2]),
            ([[0.0, -720.0]], [1]),  # exp(720) overflows, but exp(-720) is not yet 0.
            ([[30.0, 0.0, 0.0]], [0]),
            ([[800.0, 500.0, 600.0]], [1]),
            ([[0.0, 1.0], [1000.0, 1001.0]], [0, 1]),
            ([[-10000.0, -10000.0]], [1]),
            ([[0.0, -1000.0]], [0]),
            ([[7.0], [-7.0]], [0, 0]),
            *_batches(rng),
        ],
        reference=cross_entropy,
        task_of=["cross_entropy"],
        floor=1e-12,  # LSE(x) - x[k] loses its relative accuracy as the loss nears 0.
        mistakes=[
            Mistake(lambda x, k: cross_entropy(softmax(x), k), _TWICE),
            Mistake(lambda x, k: -np.log(_true(softmax(x), k)), _LOG_OF_ZERO),
            Mistake(_loss_after_shift, _NO_SHIFT),
            Mistake(
                lambda x, k: _loss_after_shift(x - x.max(), k),
                "You subtract one maximum for the whole batch. Each row needs its own.",
            ),
            Mistake(
                lambda x, k: _loss_after_shift(x - _true(x, k)[:, None], k),
                "You subtract the true class's score, so a rival far ahead of it overflows. "
                "Subtract the row's maximum.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k) - x.max(axis=1),
                "You shift the scores inside log-sum-exp, but not the true class's score. "
                "Shift both, or add the maximum back.",
            ),
            Mistake(
                lambda x, k: _loss_after_shift(x - x.max(axis=1), k),
                "The rows' maxima are being broadcast across the columns. Look at `keepdims`.",
            ),
            Mistake(lambda x, k: logsumexp(x, axis=None) - _true(x, k), _ONE_TOTAL),
            Mistake(lambda x, k: _true(logsumexp(x, axis=0) - x, k), _WRONG_AXIS),
            Mistake(lambda x, k: logsumexp(x) - x[:, k], _ALL_LABELS),
            Mistake(
                lambda x, k: logsumexp(x)[:, None] - _true(x, k),
                "A column minus a flat array broadcasts to a square. Here you want no `keepdims`.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k).mean() / x.shape[1],
                "You take a mean over both the rows and the classes. Sum over the classes, and "
                "return one loss for each row.",
            ),
            Mistake(
                lambda x, k: logsumexp(x) - x.mean(axis=1),
                "You average -log p over all the classes. Only the true class counts.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k) / x.shape[1],
                "You take a mean over the classes. The loss is a sum over them.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k).mean(),
                "You take a mean over the rows. Return one loss for each row.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k) / len(x),
                "You divide by the number of rows. A row's loss does not depend on the others.",
            ),
            Mistake(
                lambda x, k: cross_entropy(x, k).sum(),
                "You add up the rows. Return one loss for each row.",
            ),
            Mistake(
                lambda x, k: -cross_entropy(x, k),
                "That is the log-probability. The loss has the opposite sign.",
            ),
        ],
    ),
    hints=(
        "Write the loss for one label in terms of the scores. Does it need a probability at all?",
        "A shift leaves the loss alone, so you can subtract each row's largest score first.",
    ),
    points=3,
)

break_softmax_twice = Exercise(
    "break-softmax-twice",
    "Once is enough",
    "A tutorial claims that passing the probabilities in place of the scores gives the same loss.",
    Counterexample(
        "LSE(p) - p[i] = LSE(x) - x[i]",
        ["x[]"],
        why="A second softmax shrinks every gap, so it changes the loss unless there are no gaps.",
        definitions=NOTATION,
    ),
    hints=("The loss depends only on the gaps. How far apart can two probabilities be?",),
)

softmax_twice_floor = Exercise(
    "softmax-twice-floor",
    "Where the loss stalls",
    """
    A program with $n$ classes applies softmax before a loss that takes logits. It grows ever more
    sure of the right answer, so that its probabilities approach the one-hot target. What value
    does the reported loss approach?
    """,
    Formula(
        "log(exp(1) + n - 1) - 1",
        using=["n"],
        mistakes=[
            ("0", "That is the limit of the true loss. This one treats 1 and 0 as scores."),
            ("log(n)", "That is the loss for equal scores. Here the true class leads by 1."),
            ("log(exp(1) + n) - 1", "There are n - 1 wrong classes, not n."),
            ("log(exp(1) + n - 1)", "That is the log-sum-exp. Subtract the true class's score."),
            ("exp(1) / (exp(1) + n - 1)", "That is the probability. Take minus its logarithm."),
        ],
    ),
    hints=(
        r"In the limit, the loss is handed the scores $(1, 0, \dots, 0)$.",
        "Find their total weight. You can type $e$ as `exp(1)`.",
    ),
    points=2,
)

batch_loss_gradient = Exercise(
    "batch-loss-gradient",
    "The gradient for a batch",
    """
    Given 2-D `logits` and one class index for each row in `labels`, return an array shaped like
    `logits`, in which each row is the gradient of that row's own loss. The scores may be
    thousands apart. You may use `softmax`, but not `cross_entropy_grad`.
    """,
    Code(
        "logits, labels",
        cases=lambda rng: [
            ([[2.0, 1.0, 0.0], [0.0, 0.0, 0.0]], [1, 2]),
            ([[0.0, 1.0], [1000.0, 1001.0]], [0, 1]),
            ([[30.0, 0.0, 0.0]], [0]),
            ([[-3000.0, -3020.0]], [1]),
            ([[0.0, -1000.0]], [1]),
            *_batches(rng),
        ],
        reference=cross_entropy_grad,
        task_of=["cross_entropy_grad"],
        floor=1e-12,
        mistakes=[
            Mistake(
                lambda x, k: -cross_entropy_grad(x, k),
                "That is the direction to step in. The gradient has the opposite sign.",
            ),
            Mistake(
                lambda x, k: softmax(x) - k[:, None],
                "You subtract the class index itself. Turn it into a one-hot target first.",
            ),
            Mistake(lambda x, k: _one_hot(x, k) * (softmax(x) - 1), _DIAGONAL),
            Mistake(
                lambda x, k: _in_probabilities(x, k) * softmax(x) * (1 - softmax(x)), _DIAGONAL
            ),
            Mistake(
                lambda x, k: _pass_back(softmax(x), _in_probabilities(x, k)),
                "You divide by the true class's probability, which can round to 0. Cancel it on "
                "paper first.",
            ),
            Mistake(
                lambda x, k: softmax(x) * (1 - softmax(x)),
                "That is only the Jacobian's diagonal, and its rows do not sum to 0. You want the "
                "slopes of the loss, which depend on the label.",
            ),
            Mistake(
                lambda x, k: cross_entropy_grad(x, k) * softmax(x) * (1 - softmax(x)),
                "You multiply by the Jacobian's diagonal, so your rows do not sum to 0. "
                "p - y is already the slope in the scores: it needs no further factor.",
            ),
            Mistake(
                _in_probabilities,
                "Those are the slopes in the probabilities. You want the slopes in the scores.",
            ),
            Mistake(lambda x, k: softmax(x) - 1, "Subtract 1 from the true class alone."),
            Mistake(lambda x, k: softmax(x) - _one_hot(x, k).max(axis=0), _ALL_LABELS),
            Mistake(
                lambda x, k: x - _one_hot(x, k),
                "You subtract the target from the scores. Subtract it from the probabilities.",
            ),
            Mistake(lambda x, k: softmax(x, axis=None) - _one_hot(x, k), _ONE_TOTAL),
            Mistake(lambda x, k: softmax(x, axis=0) - _one_hot(x, k), _WRONG_AXIS),
            Mistake(
                lambda x, k: cross_entropy_grad(x, k) / len(x),
                "That is the gradient of a mean over the rows. Do not divide by their number.",
            ),
            Mistake(
                lambda x, k: cross_entropy_grad(x, k) / x.shape[1],
                "That is the gradient of a mean over the classes. The loss is a sum over them.",
            ),
            Mistake(lambda x, k: cross_entropy_grad(softmax(x), k), "You apply softmax twice."),
            Mistake(lambda x, k: _unshifted(x) - _one_hot(x, k), _NO_SHIFT),
        ],
    ),
    hints=(
        "Each row's target is one-hot. What does subtracting it do to that row?",
        "The indexing that picks one entry from each row can also assign to those entries.",
    ),
    points=2,
)

break_any_target = Exercise(
    "break-any-target",
    "Any target at all?",
    "An answer sheet claims that the gradient is $p - y$ for any target with no negative entry.",
    Counterexample(
        "diff(L(x), x[j]) = p[j] - y[j]",
        ["x[]", "y[]"],
        why="The gradient is p - y only when the target sums to 1.",
        given=["forall(i, y[i] >= 0)"],
        definitions=(*NOTATION, LOSS),
    ),
    hints=("Which condition of the theorem has the answer sheet left out?",),
)

prove_any_target = Exercise(
    "prove-any-target",
    "The gradient with no condition",
    r"""
    Prove the corrected formula. As before, $L(x) = -\sum_i y_i \log p_i$, but nothing is assumed
    about $y$. On the right, the sum covers only $y_i$.
    """,
    Proof(
        "diff(L(x), x[j]) = p[j] * sum(i, y[i]) - y[j]",
        definitions=(*NOTATION, LOSS),
        library=library(before="jacobian"),
        step_size=3,  # By now a learner may use log-softmax without citing it.
    ),
    hints=(
        "The theorems about $L$ need a target that sums to 1. Start from `log-softmax` instead.",
        "Inside `diff(..., x[j])`, split the sum in two. Then differentiate each part.",
    ),
    points=3,
)

jacobian_entry = Exercise(
    "jacobian-entry",
    "One formula for both cases",
    r"Write $\partial p_i / \partial x_j$ as one formula that holds whether or not $i = j$.",
    Formula(
        "p[i] * (delta(i, j) - p[j])",
        using=["p[i]", "p[j]", "delta(i, j)"],
        definitions=NOTATION,
        mistakes=[
            ("p[i] * (1 - p[i])", "That is only the Jacobian's diagonal, where i = j."),
            ("p[j] * (1 - p[j])", "That is only the Jacobian's diagonal, where i = j."),
            (
                "delta(i, j) * p[i] * (1 - p[i])",
                "That is only the Jacobian's diagonal. A rival's score moves p[i] too.",
            ),
            ("p[i] * (1 - p[j])", "That is right on the diagonal. Off it, the 1 should be 0."),
            ("-p[i] * p[j]", "That is right off the diagonal. When i = j there is one more term."),
            ("delta(i, j) - p[j]", "That is the slope of log(p[i]), not of p[i]."),
            ("p[i] * (p[j] - delta(i, j))", "The sign is wrong: a class gains from its own score."),
            ("p[i] * (delta(i, j) - p[i])", "Off the diagonal, both classes' probabilities count."),
            ("p[j] * (delta(i, j) - p[j])", "Off the diagonal, both classes' probabilities count."),
            ("p[i] * (delta(i, j) + p[j])", "A rival's score raises the total, so p[i] must fall."),
            ("delta(i, j) - p[i] * p[j]", "The extra term on the diagonal is p[i], not 1."),
            (
                "delta(i, j) * p[i] * (1 - p[i]) - p[i] * p[j]",
                "When i = j, this subtracts p[i]^2 twice.",
            ),
        ],
    ),
    hints=(
        "Put $j = i$ in the formula for a rival. What is missing?",
        "Multiply the missing term by something that is 1 only when it is needed.",
    ),
    points=2,
)

break_diagonal_jacobian = Exercise(
    "break-diagonal-jacobian",
    "More than a diagonal",
    "A tutorial's code takes the Jacobian to be $p(1 - p)$ on the diagonal and 0 elsewhere.",
    Counterexample(
        "diff(p[i], x[j]) = delta(i, j) * p[i] * (1 - p[i])",
        ["x[]"],
        why="Off the diagonal the slope is -p[i] p[j], which is never 0.",
        definitions=NOTATION,
    ),
    hints=("How many classes does it take to have an entry off the diagonal?",),
)

softmax_backward = Exercise(
    "softmax-backward",
    "Backpropagate a batch",
    r"""
    Each row of the 2-D array `p` is an output of softmax. The same row of `v` holds the slopes
    $\partial F / \partial p_i$ of some loss. Return the slopes of $F$ in the scores, in an array
    of the same shape. Try to do it without building a Jacobian.
    """,
    Code(
        "p, v",
        cases=lambda rng: [
            ([[0.5, 0.5], [0.25, 0.75]], [[1.0, 0.0], [0.0, 4.0]]),
            ([[0.5, 0.3, 0.2]], [[1.0, 1.0, 1.0]]),
            ([[1.0, 0.0]], [[2.0, -3.0]]),
            *[(rng.dirichlet(np.ones(n), m), rng.normal(size=(m, n))) for m, n in ((4, 4), (9, 6))],
        ],
        reference=_pass_back,
        floor=1e-12,
        mistakes=[
            Mistake(
                lambda p, v: p * (1 - p) * v,
                "You use only the Jacobian's diagonal, so your rows do not sum to 0. "
                "Each score moves every probability.",
            ),
            Mistake(
                lambda p, v: p * (v - (p * v).sum()),
                "You take one average for the whole batch. Each row needs its own.",
            ),
            Mistake(
                lambda p, v: p * (v - (p * v).sum(axis=1)),
                "The rows' averages are being broadcast across the columns. Look at `keepdims`.",
            ),
            Mistake(
                lambda p, v: p * (v - v.mean(axis=1, keepdims=True)),
                "You subtract the plain mean of `v`. It should be the mean under `p`.",
            ),
            Mistake(
                lambda p, v: p * (v - p @ v),
                "Between 2-D arrays `@` is a matrix product, which mixes the examples. Multiply "
                "entry by entry, and sum along each row.",
            ),
            Mistake(
                lambda p, v: v - (p * v).sum(axis=1, keepdims=True),
                "You have subtracted the average. Now multiply by `p`.",
            ),
        ],
    ),
    hints=(
        "The chapter's `pass_back` does one row. Which part of it mixes the classes?",
        "You need one average for each row, kept as a column.",
    ),
    points=2,
)

_P = np.array([0.6, 0.3, 0.1])
hessian_by_hand = Exercise(
    "hessian-by-hand",
    "A row of the Hessian",
    """
    A photograph of a hen gets the probabilities $(0.6, 0.3, 0.1)$ for cat, dog and hen. Find the
    dog's row of the Hessian of the loss.
    """,
    Number(
        _P[1] * ([0, 1, 0] - _P),
        tolerance=0.001,
        mistakes=[
            ([0, 0.21, 0], "That is the diagonal entry alone. The row must sum to 0."),
            (_P * (1 - _P), "That is the diagonal of the Hessian, not one of its rows."),
            (_P - [0, 0, 1], "That is the gradient. Differentiate the dog's entry again."),
            (_P[2] * ([0, 0, 1] - _P), "That is the hen's row. The dog's is the second."),
            ([0.18, 0.21, 0.03], "A rival's score lowers the dog's probability. Check the signs."),
            (-_P[1] * _P, "The entry on the diagonal has one more term."),
        ],
    ),
    hints=("Does the label matter?", "Check your answer by adding up its entries."),
)

break_separate_coins = Exercise(
    "break-separate-coins",
    "A coin for each class?",
    """
    A tutorial treats the classes as separate Bernoulli coins. If they were, the chance that two
    different indicators are both 1, on the left below, would be the product of their chances.
    """,
    Counterexample(
        "sum(k, p[k] * delta(k, i) * delta(k, j)) = p[i] * p[j]",
        ["x[]"],
        why="One draw is never two classes at once, although separate coins can both land heads.",
        given=["i != j"],
        definitions=NOTATION,
    ),
    hints=("For which $k$ are both deltas 1? You give only the scores: every pair is tried.",),
)

CHAPTER = Chapter(
    5,
    "cross-entropy",
    "Cross-entropy and its derivatives",
    (
        loss_by_hand,
        stable_loss,
        break_softmax_twice,
        softmax_twice_floor,
        batch_loss_gradient,
        break_any_target,
        prove_any_target,
        jacobian_entry,
        break_diagonal_jacobian,
        softmax_backward,
        hessian_by_hand,
        break_separate_coins,
    ),
    imports=("logsumexp", "softmax"),
)
