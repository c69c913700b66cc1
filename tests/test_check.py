import functools
import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
import scipy.special
import scipy.stats
import sympy

import softmaxlab
from softmaxlab import check, hint
from softmaxlab.checking import Code, Number


def with_lists(scores):
    weights = [math.exp(score) for score in scores]
    return [weight / sum(weights) for weight in weights]


def noisy(scores):
    print("debugging")
    warnings.warn("careful", stacklevel=1)
    return with_lists(scores)


def softmax(scores):
    """A learner's own helper, which happens to share the library's name."""
    return with_lists(scores)


def test_printing_warning_and_a_helper_named_like_the_librarys_are_all_fine(capsys):
    assert check("plain-softmax", noisy).passed
    assert check("plain-softmax", lambda x: softmax(x)).passed
    assert capsys.readouterr().out == ""


TOOLS = {"softmax": softmaxlab.softmax, "logistic": scipy.special.expit}


class Model:
    def predict(self, x):
        return softmaxlab.softmax(x)


def test_a_library_function_that_is_named_and_never_called_is_not_borrowed():
    assert check("plain-softmax", lambda x: with_lists(x) if len(x) else TOOLS["softmax"](x)).passed


def test_a_task_may_be_a_ufuncs_and_pythons_own_functions_are_not_borrowed():
    kind = Code("a, b", [(1.0, 2.0)], max, task_of=["max", "maximum"])
    assert kind.observe(lambda a, b: np.maximum(a, b))["borrowed"] == "maximum"
    assert kind.observe(lambda a, b: max(a, b))["borrowed"] is None


def test_what_an_answer_prints_is_shown_for_the_input_that_is_quoted():
    result = check("batch-softmax", lambda x: print(x.shape, "<b>") or np.exp(x))
    assert result.printed == "(2, 2) <b>" and "(2, 2) &lt;b&gt;" in result._repr_html_()
    flood = check("batch-softmax", lambda x: print("x\n" * 10**5)).printed
    assert len(flood) < 100 and "cut" in flood


def test_the_commonest_public_softmax_is_diagnosed():
    result = check("stable-softmax", lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True))
    assert "no axis 1" in result.mistake and "overflow" in result.mistake


def imports_inside(x):
    from scipy.special import softmax

    return softmax(x)


@pytest.mark.parametrize(
    ("exercise_id", "answer"),
    [
        ("plain-softmax", softmaxlab.softmax),
        ("plain-softmax", imports_inside),
        ("plain-softmax", lambda x: imports_inside(x)),
        ("plain-softmax", lambda x: np.exp(scipy.special.log_softmax(x))),
        ("batch-softmax", functools.partial(scipy.special.softmax, axis=1)),
        ("batch-softmax", lambda x: [softmaxlab.softmax(row) for row in x]),
        ("plain-softmax", lambda x: getattr(softmaxlab, "soft" + "max")(x)),
        ("plain-softmax", lambda x: TOOLS["softmax"](x)),
        ("plain-softmax", lambda x: Model().predict(x)),
        ("plain-softmax", lambda x: softmaxlab.softmax(x) if len(x) > 50 else with_lists(x)),
        ("write-logistic", scipy.special.expit),
        ("write-logistic", lambda t: scipy.special.expit(t)),
        ("write-logistic", lambda t: TOOLS["logistic"](t)),
        ("write-logistic", lambda t, f=softmaxlab.logistic: f(t)),
    ],
)
def test_handing_in_a_library_function_does_not_pass(exercise_id, answer):
    assert "write your own" in check(exercise_id, answer).feedback


def in_place(x):
    x -= x.max()
    return np.exp(x) / np.exp(x).sum()


@pytest.mark.parametrize(
    ("exercise_id", "answer", "said"),
    [
        ("plain-softmax", in_place, "changes its caller's array"),
        ("plain-softmax", lambda x: np.round(with_lists(x), 6), "lost digits"),
        ("plain-softmax", lambda x: [with_lists(x)], "shape `(1, 3)`"),
        ("plain-softmax", lambda x: None, "Is `return` missing?"),
        ("plain-softmax", lambda x: x[9], "On `scores = [2, 1, 0]` it raised `IndexError"),
        ("plain-softmax", with_lists([1, 2]), "without calling it"),
        ("plain-softmax", lambda x: with_lists(x)[:99] + [1] * (len(x) > 99), "entry `[99]`"),
        ("batch-softmax", lambda x: np.exp(x) / np.exp(x).sum(1), "[[0, 1], [0, 3]]"),
        ("write-logistic", lambda t: 1 / (1 + math.exp(-t)), "treats an array as one number"),
        ("write-logistic", lambda t: 1 / (1 + np.e ^ -t), "`**`"),
        ("gap-for-ratio", 2.3, "close"),
        ("gap-for-ratio", -2.303, "sign"),
        ("gap-for-ratio", (2, 303), "Python reads `0,5` as two numbers"),
        ("gap-for-ratio", "2.303", "quotation marks"),
        ("spam-probability", 18.24, "percentage"),
        ("softmax-by-hand", [0.867, 0.117, 0.016], "wrong order"),
        ("softmax-by-hand", [0.117, 0.867, 0.16], "number 3"),
        ("divide-by-total", "b", "left out"),
        ("which-are-logits", "a, c", "Only one"),
        ("which-are-logits", "z", "from a to d"),
        ("which-are-logits", 3, "from a to d"),
    ],
)
def test_feedback_names_the_mistake(exercise_id, answer, said):
    result = check(exercise_id, answer)
    assert result.status == "wrong" and said in result.feedback


@pytest.mark.parametrize(
    "answer", [2.303, sympy.log(10), Fraction(2303, 1000), [2.3026], np.float32(2.3026)]
)
def test_a_number_can_be_of_any_type(answer):
    assert check("gap-for-ratio", answer).passed


@pytest.mark.parametrize("answer", ["b, e", "E B", "be", "(b) and (e)", ["e", "b"], {"b", "e"}])
def test_options_can_be_typed_in_any_way(answer):
    assert check("divide-by-total", answer).passed


def test_a_learners_text_stays_text():
    page = check("which-are-logits", "<img src=x>")._repr_html_()
    assert "<img" not in page and "&lt;img" in page


def test_an_interrupt_gets_through():
    def interrupted(scores):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("plain-softmax", interrupted)


@pytest.mark.parametrize("typed", ["plain_softmax", "Plain-Softmax", "plane-softmx", "1.3"])
def test_an_unknown_id_suggests_the_nearest(typed):
    for call in (hint, lambda name: check(name, 1)):
        with pytest.raises(ValueError, match="Did you mean 'plain-softmax'"):
            call(typed)


def test_hints_come_in_turn():
    first, second, third = (hint("raise-one-score") for _ in range(3))
    assert first.startswith("Hint 1 of 2") and second.startswith("Hint 2 of 2") and third == first


@pytest.mark.parametrize(
    ("answer", "passes"), [(0.49, True), (0.51, True), (0.4899, False), (0.5101, False)]
)
def test_a_number_passes_up_to_its_tolerance_and_no_further(answer, passes):
    assert (Number(0.5, tolerance=0.01).judge(answer).status == "correct") == passes


def test_indices_given_for_a_mask_are_quoted_as_they_were_returned():
    kind = Code("x", cases=[([3.0, 2.0, -1.0],)], reference=lambda x: x > 0, mistakes=[])
    feedback = kind.judge(kind.observe(lambda x: [0, 1])).feedback
    assert "`[0, 1]`" in feedback and "`[True, True, False]`" in feedback
