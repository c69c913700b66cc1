"""What must hold of every exercise. `answers/` has other people's ways of answering them."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import softmaxlab
from softmaxlab import check
from softmaxlab.checking import Choice, Code, Counterexample, Formula, Number, Proof
from softmaxlab.checking.calls import call_on_each
from softmaxlab.checking.kind import LARGEST_OBSERVATION
from softmaxlab.problems import CHAPTERS, EXERCISES

FILES = [runpy.run_path(str(path)) for path in Path(__file__).parent.glob("answers/ch*.py")]
RIGHT = {name: answers for file in FILES for name, answers in file["RIGHT"].items()}
WRONG = {name: answers for file in FILES for name, answers in file["WRONG"].items()}


def of_kind(kind):
    return [e for e in EXERCISES.values() if isinstance(e.kind, kind)]


every = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=list(EXERCISES))


class Hostile:
    def _fail(self, *args, **kwargs):
        raise SystemExit("no")

    __array__ = __repr__ = __call__ = __float__ = __iter__ = _fail


@every
def test_no_junk_passes_or_raises(exercise):
    junk = [
        -977,
        "?",
        [],
        {},
        [[1], [1, 2]],
        np.nan,
        True,
        10**999,
        1j,
        object(),
        Hostile(),
        sys.exit,
    ]
    for answer in [*junk, lambda *a: 1 / 0, lambda *a: None, lambda *a: "1", lambda: 1]:
        result = check(exercise.id, answer)
        assert (result.passed, result.score, bool(result)) == (False, 0, False)
        assert result.feedback


@every
def test_the_stub_is_unanswered(exercise):
    namespace = {}
    exec(exercise.kind.stub(exercise.variable), namespace)
    assert check(exercise.id, namespace[exercise.variable]).status == "unanswered"


@every
def test_names_are_usable_and_hints_exist(exercise):
    assert exercise.variable.isidentifier() and exercise.variable not in softmaxlab.__all__
    assert exercise.hints


@pytest.mark.parametrize("exercise", of_kind(Code), ids=lambda e: e.id)
def test_each_known_mistake_in_code_gets_its_own_reason_and_an_input(exercise):
    assert len(exercise.kind.mistakes) >= 3
    for mistake in exercise.kind.mistakes:
        calls = call_on_each(mistake.function, exercise.kind._cases)
        sent = json.loads(json.dumps({"data": {"calls": calls, "borrowed": None}}))
        result = exercise.judge(sent)
        assert result.status == "wrong"
        assert result.feedback.startswith(f"{mistake.reason} On `")


@pytest.mark.parametrize("exercise", of_kind(Number), ids=lambda e: e.id)
def test_each_known_wrong_number_gets_its_own_reason(exercise):
    digits = round(-np.log10(exercise.kind.tolerance or 1)) + 1
    assert check(exercise.id, np.round(exercise.kind.value, digits)).passed
    for value, reason in exercise.kind.mistakes:
        assert check(exercise.id, np.round(value, digits)).feedback.endswith(reason)


@pytest.mark.parametrize("exercise", of_kind(Choice), ids=lambda e: e.id)
def test_each_wrong_option_gets_its_own_reason(exercise):
    for letter, option in exercise.kind.lettered.items():
        if option.why_not:
            assert option.why_not in check(exercise.id, letter).feedback


@pytest.mark.parametrize("exercise", of_kind(Formula), ids=lambda e: e.id)
def test_each_known_wrong_formula_gets_its_own_reason(exercise):
    assert check(exercise.id, exercise.kind.value).passed
    assert len(exercise.kind.mistakes) >= 3
    for formula, reason in exercise.kind.mistakes:
        result = check(exercise.id, formula)
        assert result.status == "wrong" and reason in result.feedback


@pytest.mark.parametrize("exercise", of_kind(Proof), ids=lambda e: e.id)
def test_restating_a_claim_earns_nothing(exercise):
    result = check(exercise.id, exercise.kind.claim)
    assert (result.passed, result.score) == (False, 0)


@pytest.mark.parametrize(
    "exercise", of_kind(Code | Formula | Proof | Counterexample), ids=lambda e: e.id
)
def test_right_answers_pass_however_they_are_written(exercise):
    assert len(RIGHT[exercise.id]) >= 2
    for answer in RIGHT[exercise.id]:
        result = check(exercise.id, answer)
        assert result.score == exercise.points, result


@pytest.mark.parametrize("exercise", of_kind(Code), ids=lambda e: e.id)
def test_right_answers_pass_on_fresh_inputs_too(exercise):
    for seed in range(5):
        kind = exercise.kind.with_fresh_inputs(seed)
        # That one's public inputs are all that there are.
        assert len(kind._cases) > len(kind._public) or exercise.id == "unpack-five-draws"
        for answer in RIGHT[exercise.id]:
            observed = kind.observe(answer)
            assert kind.judge(observed).status == "correct"
            assert len(json.dumps(observed)) < LARGEST_OBSERVATION / 4


@every
def test_the_key_passes_the_test_for_private_keys(exercise):
    exercise.kind.verify()


@pytest.mark.parametrize("name", WRONG)
def test_wrong_answers_are_told_why(name):
    for answer, said in WRONG[name]:
        result = check(name, answer)
        assert result.status == "wrong" and said in result.feedback, result


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.stem)
def test_a_chapter_has_enough_exercises_of_enough_kinds(chapter):
    kinds = {exercise.kind.name for exercise in chapter.exercises}
    assert len(chapter.exercises) >= 9 and len(kinds) >= 4 and "proof" in kinds
