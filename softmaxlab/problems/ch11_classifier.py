"""Exercises for chapter 11."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from softmaxlab.checking import (
    Chapter,
    Choice,
    Code,
    Counterexample,
    Exercise,
    Formula,
    Mistake,
    Number,
    Option,
    Proof,
)
from softmaxlab.checking.values import Floats
from softmaxlab.numeric import cross_entropy_grad, softmax
from softmaxlab.theorems import NOTATION, library

Labels = NDArray[np.int32]

classes_from_loss = Exercise(
    "classes-from-loss",
    "Read a training log",
    """
    A classifier starts with all its parameters at 0. Before the first step, its training log shows
    a mean loss of 5.298 nats. How many classes does it have?
    """,
    Number(
        200,
        tolerance=0.5,
        mistakes=[
            (2**5.298, "That would be right for a loss in bits. This one is in nats."),
            (10**5.298, "The logarithm is the natural one, not the one to base 10."),
            (1 / 200, "That is the probability of each class. How many such classes are there?"),
        ],
    ),
    hints=("All the scores are equal. What probability does the true class get?",),
)

scores_after_step = Exercise(
    "scores-after-step",
    "One step by hand",
    """
    There are three classes and one example, with the features $h = (1, 2)$ and the first class as
    its label. Start from $W = 0$, and take one step of gradient descent on $W$, of size 0.3, with
    no penalty. What are the example's three scores now?
    """,
    Number(
        [1, -0.5, -0.5],
        tolerance=0.001,
        mistakes=[
            ([0.2, -0.1, -0.1], "That is a step in the scores. Step in W, then multiply by h."),
            ([0.6, -0.3, -0.3], "The features enter twice: in the gradient, and again in W h."),
            ([-1, 0.5, 0.5], "You went uphill. Subtract the gradient."),
            ([1.5, 0, 0], "At W = 0 the scores are 0, but the probabilities are 1/3 each."),
            (softmax([1, -0.5, -0.5]), "Those are the probabilities. Give the scores."),
        ],
    ),
    hints=(
        "Find $p - y$ first. Row $i$ of the gradient is $(p_i - y_i)$ times $h$.",
        "The new $W$ is $-0.3$ times the gradient. Multiply it by $h$.",
    ),
)

prove_guessing_costs = Exercise(
    "prove-guessing-costs",
    "A random start is no better",
    r"""
    Suppose that the scores $x$ have nothing to do with the label, and that all labels are equally
    likely. The expected loss is then $\operatorname{LSE}(x)$ less the plain average of the scores.
    Prove that it is at least $\log n$. You may cite `tangent`, which says that $e^a \ge 1 + a$.
    """,
    Proof(
        "LSE(x) - sum(i, x[i]) / n >= log(n)",
        definitions=NOTATION,
        library=library(before="initial-loss"),
        step_size=3,
    ),
    hints=(
        """
        Name the average, with `let m = sum(j, x[j]) / n`. The left side is the logarithm of
        $\\sum_i e^{x_i - m}$, so you need that sum to be at least $n$.
        """,
        """
        Begin with `have each: exp(x[i] - m) >= 1 + x[i] - m  by tangent(a = x[i] - m)`. Add these
        up in a second `have`, and then take logarithms.
        """,
    ),
    points=3,
)


def _loss_gradient(matrix: Floats, features: Floats, labels: Labels) -> Floats:
    return np.asarray(cross_entropy_grad(features @ matrix.T, labels).T @ features / len(labels))


def _without_bias(matrix: Floats) -> Floats:
    return np.column_stack([matrix[:, :-1], np.zeros(len(matrix))])


free_bias_gradient = Exercise(
    "free-bias-gradient",
    "Leave the biases alone",
    r"""
    `W` has a row for each class, `features` has a row for each example, and `labels` holds class
    indices, counting from 0. The last feature is always 1, so the last column of `W` holds the
    biases. The objective is the mean cross-entropy, plus `penalty / 2` times the sum of the squares
    of all the entries of `W` *except the biases*. Return its gradient, shaped like `W`. You may use
    `softmax`.
    """,
    Code(
        "W, features, labels, penalty",
        cases=lambda rng: [
            ([[1.0, 2.0], [0.0, -1.0]], [[1.0, 1.0], [-2.0, 1.0]], [1, 0], 0.5),
            ([[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]], [[3.0, 1.0]], [1], 0.0),
            ([[900.0, 1.0], [-900.0, 2.0]], [[1.0, 1.0], [2.0, 1.0]], [1, 0], 0.01),
            *[
                (
                    rng.normal(size=(classes, width + 1)),
                    np.column_stack([rng.normal(size=(rows, width)), np.ones(rows)]),
                    rng.integers(classes, size=rows, dtype=np.int32),
                    0.1,
                )
                for classes, width, rows in ((3, 2, 3), (4, 6, 20))
            ],
        ],
        reference=lambda w, h, k, rho: _loss_gradient(w, h, k) + rho * _without_bias(w),
        floor=1e-12,
        mistakes=[
            Mistake(
                lambda w, h, k, rho: _loss_gradient(w, h, k) + rho * w,
                "You penalise the biases too. The last column gets the loss's gradient alone.",
            ),
            Mistake(
                lambda w, h, k, rho: len(k) * _loss_gradient(w, h, k) + rho * _without_bias(w),
                "You add up the examples' gradients. The objective has their mean.",
            ),
            Mistake(
                lambda w, h, k, rho: _loss_gradient(w, h, k) + rho / 2 * _without_bias(w),
                "The slope of a square brings a factor of 2, which cancels the penalty's half.",
            ),
            Mistake(
                lambda w, h, k, rho: _loss_gradient(w, h, k) + 2 * rho * _without_bias(w),
                "Your penalty pulls twice too hard. The squares are multiplied by `penalty / 2`.",
            ),
            Mistake(
                lambda w, h, k, rho: _without_bias(_loss_gradient(w, h, k) + rho * w),
                "Your biases would never move. They escape the penalty, but not the loss.",
            ),
            Mistake(
                lambda w, h, k, rho: _loss_gradient(w, h, k),
                "That is the gradient of the mean loss. Add the penalty's.",
            ),
        ],
    ),
    hints=(
        "`np.eye(len(W))[labels]` turns the labels into one-hot targets.",
        "Find the two gradients separately. `penalty * W` is a new array, which you can alter.",
    ),
    points=2,
)

which_restore_minimum = Exercise(
    "which-restore-minimum",
    "When is there a best fit?",
    """
    A two-class training set is separable, so its mean loss has no minimiser. After which of these
    changes, each made alone, is there sure to be one?
    """,
    Choice(
        [
            Option(
                "Use a smaller step size.",
                "that changes the route downhill, and not the loss. There is still no bottom.",
            ),
            Option("Add a penalty on every entry of $W$, with $\\rho = 10^{-12}$."),
            Option(
                "Divide every feature by 1000.",
                "multiplying W by 1000 restores the scores, so the data are still separable.",
            ),
            Option(
                "Add one more example.",
                "if the separating W gets it right too, the data are still separable.",
            ),
            Option("Add a second copy of every example, with the other label."),
        ],
        why="Any penalty outgrows the loss that stretching can save. With both labels on every "
        "example, W = 0 is best.",
    ),
    hints=("For each change, ask whether multiplying a good $W$ by 10 still always pays.",),
)

gap_with_others_smoothed = Exercise(
    "gap-with-others-smoothed",
    "The other way to smooth",
    """
    Some programs give the true class a target of exactly $1 - a$, and share $a$ equally among the
    *other* classes. There are $n \\ge 2$ classes, and $0 < a < 1$. At the best scores, what is the
    true class's score minus that of any other?
    """,
    Formula(
        "log((n - 1) * (1 - a) / a)",
        using=["a", "n"],
        given=["n >= 2", "0 < a < 1"],
        functions=("exp", "log", "logit"),
        mistakes=[
            ("log(1 + n * (1 - a) / a)", "That is the gap when the true class shares in a too."),
            ("log(n * (1 - a) / a)", "Only n - 1 classes share a."),
            ("log((1 - a) / a)", "That compares the true class with all the others together."),
            (
                "(n - 1) * (1 - a) / a",
                "That is the ratio of the targets. The gap is its logarithm.",
            ),
        ],
    ),
    hints=("The loss is still least at $p = y$. What is each wrong class's target?",),
    points=2,
)

break_seventy_percent = Exercise(
    "break-seventy-percent",
    "Right on average",
    """
    A classifier has a confidence of 0.7 on half of all images, and of 0.9 on the rest. It is right
    on a share $a$ of the first half, and a share $b$ of the second. Its makers find that its
    accuracy is 0.8, exactly its mean confidence. "So an output of 0.7 means right 70% of the time,"
    they say.
    """,
    Counterexample(
        "a = 0.7",
        ["a", "b"],
        why="Too much confidence in one group can hide too little in another.",
        given=["0 <= a <= 1", "0 <= b <= 1", "(a + b) / 2 = 0.8"],
    ),
    hints=("The accuracy fixes only the sum of $a$ and $b$.",),
)

calibration_error_by_hand = Exercise(
    "calibration-error-by-hand",
    "Calibration error by hand",
    """
    A hundred predictions fall in two bins. One holds 20, with a mean confidence of 0.55, and 15 of
    them are right. The other holds 80, with a mean confidence of 0.95, and 68 of them are right.
    Find the expected calibration error.
    """,
    Number(
        0.12,
        tolerance=0.001,
        mistakes=[
            (0.04, "The two gaps have partly cancelled. Take the size of each before adding."),
            (0.15, "You gave the bins an equal say. Multiply each gap by its bin's share."),
            (0.3, "You added the gaps. Multiply each by its bin's share first."),
            (0.17, "That is the share of wrong predictions, which ignores the confidence."),
        ],
    ),
    hints=("Find each bin's accuracy, and its distance from that bin's mean confidence.",),
)


def _bin_gaps(confidence: Floats, right: Floats, bins: int, *, ordered: bool = True) -> Floats:
    order = np.argsort(confidence) if ordered else np.arange(len(right))
    return np.asarray((right - confidence)[order].reshape(bins, -1).mean(axis=1))


equal_count_error = Exercise(
    "equal-count-error",
    "Bins of equal count",
    """
    Bins of equal width can be nearly empty. Instead, put the predictions in order of confidence,
    and cut them into `bins` groups of equal size. Return the expected calibration error for those
    groups. `confidence` is a 1-D array with no ties, whose length is a multiple of `bins`. The
    array `right` has 1 for each right prediction and 0 for each wrong one.
    """,
    Code(
        "confidence, right, bins",
        cases=lambda rng: [
            ([0.9, 0.5, 0.8, 0.6], [0, 1, 1, 1], 2),
            ([0.7, 0.4, 0.95], [1, 0, 1], 1),
            ([0.7, 0.4, 0.95], [1, 0, 1], 3),
            *[
                (rng.uniform(0.3, 1, size), (rng.random(size) < 0.65).astype(np.int32), bins)
                for size, bins in ((12, 3), (200, 10))
            ],
        ],
        reference=lambda c, r, bins: np.abs(_bin_gaps(c, r, bins)).mean(),
        floor=1e-12,
        mistakes=[
            Mistake(
                lambda c, r, bins: abs(np.mean(r - c)),
                "Your bins cancel each other. Take the size of each bin's gap, then average.",
            ),
            Mistake(
                lambda c, r, bins: np.abs(r - c).mean(),
                "You take the size of each prediction's error. Average within each bin first.",
            ),
            Mistake(
                lambda c, r, bins: np.abs(_bin_gaps(c, r, bins, ordered=False)).mean(),
                "You group the predictions as they come. Put them in order of confidence first.",
            ),
            Mistake(
                lambda c, r, bins: np.abs(_bin_gaps(np.sort(c), r, bins)).mean(),
                "You sort the confidences and leave `right` behind. Use `np.argsort` for both.",
            ),
            Mistake(
                lambda c, r, bins: np.abs(_bin_gaps(c, r, bins)).sum(),
                "You add the bins' gaps. Each should count by its share of the predictions.",
            ),
        ],
    ),
    hints=(
        "`np.argsort(confidence)` gives an order that you can apply to both arrays.",
        "After sorting, `.reshape(bins, -1)` puts each bin in a row.",
    ),
    points=2,
)

break_confidence_order = Exercise(
    "break-confidence-order",
    "Which image is the surer?",
    """
    Two images have the scores $x$ and $z$, and the classifier is less confident about the first.
    A colleague says that, since temperature keeps the order, this stays true at any $T$.
    """,
    Counterexample(
        "largest(i, softmax(x / T)[i]) <= largest(i, softmax(z / T)[i])",
        ["x[]", "z[]", "T"],
        why="Temperature keeps the order of one image's classes, not the order of the images.",
        given=["T > 0", "largest(i, softmax(x)[i]) < largest(i, softmax(z)[i])"],
    ),
    hints=(
        "With two classes the colleague is right. Try three.",
        "Give one image a narrow lead over both rivals, and the other a tie for first. Then cool.",
    ),
    points=2,
)

temperature_for_accuracy = Exercise(
    "temperature-for-accuracy",
    "A temperature in closed form",
    """
    On every validation example, a classifier puts one class $d > 0$ ahead of the other $n - 1$,
    which are tied. The leader is right on a share $a$ of the examples, where $1/n < a < 1$. Which
    temperature minimises the mean loss?
    """,
    Formula(
        "d / log((n - 1) * a / (1 - a))",
        using=["a", "d", "n"],
        given=["n >= 2", "d > 0", "0 < a < 1", "(n - 1) * a / (1 - a) > 1"],
        functions=("exp", "log", "logit"),
        mistakes=[
            ("log((n - 1) * a / (1 - a)) / d", "That is the sharpness, 1/T."),
            ("d / log(n * a / (1 - a))", "The leader has n - 1 rivals, not n."),
            ("d * (1 - a) / ((n - 1) * a)", "The gap d/T is the logarithm of a ratio."),
        ],
    ),
    hints=(
        "Shift the tied scores to 0, and set the mean slope to 0. What must the confidence be?",
        "Solve $e^{d/T} / (e^{d/T} + n - 1) = a$.",
    ),
    points=2,
)

_COLDEST, _HOTTEST = 0.05, 20.0


def _bisect(
    logits: Floats,
    labels: Labels,
    excess: Callable[[Floats, Floats, Labels], float] | None = None,
) -> float:
    """The temperature at which `excess` of the probabilities, which falls with heat, passes 0."""
    low, high = _COLDEST, _HOTTEST
    for _ in range(22):
        middle = (low + high) / 2
        too_cold = (excess or _slope)(softmax(logits / middle), logits, labels) > 0
        low, high = (middle, high) if too_cold else (low, middle)
    return (low + high) / 2


def _slope(p: Floats, logits: Floats, labels: Labels) -> float:
    return float(np.sum(p * logits) - logits[np.arange(len(labels)), labels].sum())


def _overconfidence(p: Floats, logits: Floats, labels: Labels) -> float:
    return float(np.sum(p.max(axis=1) - (logits.argmax(axis=1) == labels)))


bounded_temperature = Exercise(
    "bounded-temperature",
    "A fit that always ends",
    """
    Given 2-D `logits` and each row's label, counting from 0, return the temperature from 0.05 to
    20 with the least mean cross-entropy, to within 0.001. It may be at either end of that range.
    The logits can be in the hundreds. You may use `softmax` and `cross_entropy`.
    """,
    Code(
        "logits, labels",
        cases=lambda rng: [
            ([[4.0, 0.0], [4.0, 0.0], [0.0, 2.0], [1.0, 0.0]], [0, 0, 1, 1]),
            ([[9.0, 3.0, 0.0], [0.0, 6.0, 5.0], [2.0, 0.0, 8.0], [7.0, 0.0, 1.0]], [0, 2, 2, 2]),
            ([[0.5, 0.0], [0.0, 0.25]], [0, 1]),
            ([[1.0, 0.0], [0.0, 2.0]], [1, 0]),
            ([[830.0, 800.0, 0.0], [0.0, 410.0, 400.0], [-5.0, 0.0, -900.0]], [0, 1, 0]),
            (rng.normal(0, 2, (40, 3)) + 3 * np.eye(3)[np.arange(40) % 3], np.arange(40) % 3),
        ],
        reference=_bisect,
        floor=0.00101,
        mistakes=[
            Mistake(lambda x, k: 1 / _bisect(x, k), "That is the sharpness, 1/T. Return T."),
            Mistake(
                lambda x, k: _bisect(x, k, _overconfidence),
                "You match the mean confidence to the accuracy, which is not the least loss.",
            ),
            Mistake(
                lambda x, k: _COLDEST,
                "You always end at the coldest. Check that you use the true labels, and which way "
                "your search turns.",
            ),
        ],
    ),
    hints=(
        "The slope in $1/T$ only ever rises, so its sign shows on which side the best $T$ lies.",
        "Keep a low and a high temperature. Try their midpoint, and discard half, thirty times.",
    ),
    points=3,
)

where_to_calibrate = Exercise(
    "where-to-calibrate",
    "Where to fit the temperature",
    """
    A network gets every training example right, and nine in ten of the validation examples. You
    want to calibrate it, and to report how well that worked. Which plan is sound?
    """,
    Choice(
        [
            Option(
                "Fit $T$ on the training set, which is the largest, and report on the test set.",
                "with no mistakes to pay for, colder is always better, and T runs towards 0.",
            ),
            Option(
                "Fit $T$ on the test set, and report on the test set.",
                "T was chosen to suit those very labels, so the reported loss is too hopeful.",
            ),
            Option("Fit $T$ on the validation set, and report on the test set."),
            Option(
                "Choose the $T$ with the best validation accuracy, and report on the test set.",
                "the accuracy is the same at every temperature.",
            ),
        ],
        why="The fit needs mistakes like those to come, and the report needs unused labels.",
    ),
    hints=("What does the loss do as $T$ falls, on examples that are all right?",),
)

CHAPTER = Chapter(
    11,
    "classifier",
    "Training and calibrating a classifier",
    (
        classes_from_loss,
        prove_guessing_costs,
        scores_after_step,
        free_bias_gradient,
        which_restore_minimum,
        gap_with_others_smoothed,
        break_seventy_percent,
        calibration_error_by_hand,
        equal_count_error,
        break_confidence_order,
        temperature_for_accuracy,
        bounded_temperature,
        where_to_calibrate,
    ),
    imports=("cross_entropy", "softmax"),
)
