"""From a report on an answer to its result. This runs none of the learner's code."""

from dataclasses import replace

from softmaxlab.checking import Result
from softmaxlab.running.answers import Judge, Report

#: The most points in a run at which one answer is tried.
MOST_OBSERVATIONS = 4


def mark(exercise_id: str, report: Report, judge: Judge, is_private: bool = False) -> Result:
    """The best of a report's observations. Points that may be lost through us are undecided."""
    results = [judge(exercise_id, seen) for seen in report["observations"][:MOST_OBSERVATIONS]]
    best = max(results, key=lambda result: result.score)
    if is_private and best is not results[0]:  # With no `check`, this would be a second guess.
        return _undecided(results[0], "The notebook also gives another answer, which does better.")
    if report["doubt"] and not best.passed:
        best = _undecided(best, report["doubt"])
    return replace(best, feedback=f"{best.feedback} {report['note']}".strip())


def _undecided(result: Result, why: str) -> Result:
    """The cause comes first, since that is what a list of the undecided quotes."""
    is_told = result.status == "unanswered" or result.feedback == why
    feedback = why if is_told else f"{why} {result.feedback}"
    return replace(result, status="undecided", feedback=feedback, mistake="")
