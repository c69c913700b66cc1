"""Answering in the page, with Python running in the browser."""

import csv
import json
import shutil
import string
from pathlib import Path

import pytest
from playwright.sync_api import expect

from softmaxlab.problems import CHAPTERS
from softmaxlab.publishing import runtime
from softmaxlab.publishing.content import ROOT
from softmaxlab.publishing.solutions import solutions

SOFTMAX = "def plain_softmax(x):\n    return np.exp(x) / np.exp(x).sum()"
PROOF = solutions(CHAPTERS[0])["prove-gaps-only"].split('"""')[1]
#: For an exercise of each kind: a wrong answer, what is said of it, and a right answer.
TRIES = {
    "plain-softmax": ("def plain_softmax(x):\n    return x / x.sum()", "without exponent", SOFTMAX),
    "gap-for-ratio": ("10", "its logarithm", "np.log(10)"),
    "which-are-logits": ("a", "those are the probabilities", "c"),
    "break-counts": ("5", "holds at those values", "2, 1, 0"),
    "lone-leader": ("e^d / (e^d + n)", "n - 1 other", "1 / (1 + (n − 1) e^(−d))"),
    "prove-gaps-only": ("p[i]\n= 1/n", "Line 2 is wrong", PROOF),
}


@pytest.fixture
def chapter(page, address):
    page.goto(f"{address}book/01-scores.html")
    return page


def type_in(page, field, text):
    """Replace a field's text with real key presses. An editor's own indentation is typed over."""
    field.focus()
    page.keyboard.press("Control+a")
    page.keyboard.press("Backspace")
    is_editor = field.get_attribute("contenteditable")
    for at, line in enumerate(text.split("\n")):
        if at:
            page.keyboard.press("Enter")
        if at and is_editor and field.locator(".cm-line").last.text_content():
            page.keyboard.press("Shift+Home")
            page.keyboard.press("Delete")
        page.keyboard.type(line)


def paste_in(page, field, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.focus()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")


def fields_of(page, name):
    return page.locator(f"#exercise-{name} .fields :is(input, textarea, .cm-content)")


def answer(page, name, *texts, enter=type_in):
    """Give an answer and check it, by keyboard. Returns the verdict."""
    box = page.locator(f"#exercise-{name}")
    if box.locator(".options").count():
        for letter in texts[0].split(", "):
            box.locator(f"input[value={letter}]").press("Space")
        box.get_by_role("button", name="Check").press("Enter")
    else:
        for at, text in enumerate(texts):
            enter(page, fields_of(page, name).nth(at), text)
        page.keyboard.press("Shift+Enter")
    verdict = box.locator(".verdict:not(.stale)")
    expect(verdict).to_be_visible()
    return verdict


def stored(page, name):
    return json.loads(page.evaluate("id => localStorage['softmaxlab:1:' + id]", name))


@pytest.mark.parametrize("name", ["plain-softmax", "gap-for-ratio", "prove-gaps-only"])
def test_every_printable_character_can_be_typed(chapter, name):
    text = f"{string.punctuation} {string.digits}{string.ascii_letters}"
    type_in(chapter, fields_of(chapter, name), text)
    assert list(stored(chapter, name)["answer"].values()) == [text]


def test_each_kind_wrongly_then_rightly_then_reload_download_and_regrade(
    chapter, address, cli, serious
):
    fetched = []
    chapter.context.on("request", lambda request: fetched.append(request.url))
    for name, (wrong, said, right) in TRIES.items():
        expect(answer(chapter, name, wrong)).to_contain_text(said)
        expect(answer(chapter, name, right)).to_contain_text("Correct")
        is_needed = list(TRIES).index(name) >= 3
        assert any(url.endswith("sympy.zip") for url in fetched) == is_needed
    expect(answer(chapter, "raise-one-score", "1 2")).to_contain_text("could not read")
    expect(chapter.locator("#exercise-lone-leader .as-read mjx-mfrac")).to_be_visible()
    assert serious() == []
    assert chapter.evaluate("document.documentElement.scrollWidth") <= 390

    chapter.reload()
    expect(chapter.locator(".verdict[data-status=correct]")).to_have_count(6)
    expect(chapter.locator("#exercise-gap-for-ratio input")).to_have_value("np.log(10)")
    expect(chapter.locator("#exercise-which-are-logits input[value=c]")).to_be_checked()
    with chapter.expect_download() as download:
        chapter.get_by_role("button", name="Download as a notebook").click()
    download.value.save_as("mine.ipynb")
    cli("grade", "mine.ipynb", "--mine")
    (row,) = csv.DictReader(Path("grades/grades.csv").read_text().splitlines())
    points = f"{row['score']} of {row['max_score']} points"
    assert row["score"] == "10"
    expect(chapter.locator(".your-answers")).to_contain_text(points)

    chapter.evaluate("localStorage.clear()")
    chapter.goto(f"{address}book/progress.html")
    first = chapter.locator(".progress-of").first
    expect(first).to_contain_text("0 of")
    first.locator("input[type=file]").set_input_files("mine.ipynb")
    expect(first).to_contain_text("Loaded and checked 7 of")
    expect(first.locator("summary")).to_contain_text(points)
    expect(chapter.locator(".total")).to_contain_text(f"10 of {sum(c.points for c in CHAPTERS)}")
    for row in chapter.locator(".progress-of").all():
        outer, score = row.bounding_box(), row.locator(".score").bounding_box()
        assert score["y"] + score["height"] <= outer["y"] + outer["height"]


def test_runaway_code_is_stopped_and_the_next_check_works(chapter):
    loop = "def plain_softmax(x):\n    while True: pass"
    expect(answer(chapter, "plain-softmax", loop)).to_contain_text("more than 10 s")
    # Another exercise's check does not wait for that loop again.
    chapter.evaluate("() => { Worker.prototype.terminate = () => console.error('restarted') }")
    expect(answer(chapter, "gap-for-ratio", "2.303")).to_contain_text("Correct")
    expect(answer(chapter, "plain-softmax", "def f(:")).to_contain_text("Line 1")
    expect(answer(chapter, "plain-softmax", SOFTMAX)).to_contain_text("Correct")


def test_code_that_ends_python_costs_only_itself(chapter):
    verdict = answer(chapter, "plain-softmax", f"import os; os._exit(1)\n{SOFTMAX}")
    expect(verdict).to_contain_text("Correct")
    expect(verdict).to_contain_text("Line 1 of exercise 1.3 ended Python")


def test_an_answer_given_while_python_loads_gets_its_verdict(chapter):
    for text in ("7", "2.303"):
        type_in(chapter, fields_of(chapter, "gap-for-ratio"), text)
        chapter.keyboard.press("Enter")
    expect(chapter.locator("#exercise-gap-for-ratio .verdict")).to_contain_text("Correct")


def test_ipython_is_fetched_when_an_answer_needs_it(chapter):
    fetched = []
    chapter.context.on("request", lambda request: fetched.append(request.url))
    expect(answer(chapter, "plain-softmax", "np.exp = None\ndef (")).to_contain_text("SyntaxError")
    expect(answer(chapter, "plain-softmax", "np.exp = None")).to_contain_text("does not set")
    assert not any(url.endswith("ipython.zip") for url in fetched)
    verdict = answer(chapter, "plain-softmax", f"%%time\ndisplay([4, 2])\n{SOFTMAX}")
    for said in ("Correct", "[4, 2]", "Wall time"):
        expect(verdict).to_contain_text(said)


def test_an_overflow_of_the_browsers_integers_is_named(page, address):
    page.goto(f"{address}book/09-codes.html")
    code = (
        "def write_balanced_ternary(number, k):\n    places = 3 ** np.arange(k)[::-1]\n"
        "    return (number + places.sum()) // places % 3 - 1"
    )
    verdict = answer(page, "write-balanced-ternary", code, enter=paste_in)
    expect(verdict).to_contain_text("Undecided")
    expect(verdict).to_contain_text("32 bits")
    mended = code.replace("arange(k)", "arange(k, dtype=np.int64)")
    expect(answer(page, "write-balanced-ternary", mended, enter=paste_in)).to_contain_text(
        "Correct"
    )


def test_a_loaded_helper_can_be_edited_and_the_notebook_link_has_it(chapter, tmp_path, serious):
    cells = [
        "import numpy as np",
        "def share(w): return w",
        "def plain_softmax(x): return share(np.exp(x))",
    ]
    file = tmp_path / "mine.ipynb"
    file.write_text(json.dumps({"cells": [{"cell_type": "code", "source": s} for s in cells]}))
    chapter.locator(".tools input").set_input_files(file)
    verdict = chapter.locator("#exercise-plain-softmax .verdict")
    expect(verdict).to_contain_text("These are the weights")
    chapter.reload()
    cells[1] = "def share(w): return w / w.sum()"
    type_in(chapter, chapter.get_by_label("Your cell 2"), cells[1])
    chapter.keyboard.press("Shift+Enter")
    expect(verdict).to_contain_text("Correct")
    assert serious() == []
    with chapter.expect_download() as download:
        chapter.locator("#exercise-gap-for-ratio").get_by_role("link", name="Notebook").click()
    assert [c["source"] for c in json.loads(download.value.path().read_text())["cells"]] == cells


def test_answers_stored_by_the_first_release_open_whole(chapter):
    result = {"status": "correct", "score": 2, "heading": "Correct (2/2)", "feedback": "Good."}
    records = {
        "plain-softmax": {"answer": {"cell": SOFTMAX}, "result": result},
        "break-scaling": {"answer": {"x": "1, 0", "b": "2"}},
    }
    for name, record in records.items():
        chapter.evaluate(
            "([k, v]) => localStorage['softmaxlab:1:' + k] = v", [name, json.dumps(record)]
        )
    chapter.reload()
    expect(chapter.locator(".your-answers")).to_contain_text("2 of 20")
    fields_of(chapter, "break-scaling").first.press("Enter")
    expect(chapter.locator(".your-answers")).to_contain_text("3 of 20")
    assert all(stored(chapter, name)["answer"] == r["answer"] for name, r in records.items())


def test_a_readers_text_stays_text(chapter):
    tag = "<img src=x onerror=alert(1)>"
    expect(answer(chapter, "lone-leader", tag)).to_contain_text(tag)
    code = f"print({tag!r})\nraise ValueError({tag!r} + r' \\(x\\)')"
    expect(answer(chapter, "plain-softmax", code)).to_contain_text(tag)
    chapter.reload(wait_until="networkidle")
    assert chapter.locator(".answer img, .verdict mjx-container").count() == 0


def test_hints_come_one_at_a_time_and_the_solution_opens_in_place(chapter):
    box = chapter.locator("#exercise-gap-for-ratio")
    box.get_by_role("button", name="Hint").press("Enter")
    expect(box.locator("details:visible")).to_have_count(1)
    expect(box.get_by_text("998 classes")).to_be_visible()
    box.get_by_role("button", name="Show solution").press("Enter")
    expect(box.locator(".worked")).to_contain_text("np.log(10)")
    expect(box.locator(".worked mjx-container").first).to_be_visible()


def test_a_browser_that_cannot_save_says_so_and_still_checks(page, address):
    page.add_init_script(
        "const set = Storage.prototype.setItem;"
        "Storage.prototype.setItem = function (key, value) {"
        "  if (key.startsWith('softmaxlab')) throw new Error('full'); set.call(this, key, value) }"
    )
    page.goto(f"{address}book/01-scores.html")
    expect(answer(page, "gap-for-ratio", "2.303")).to_contain_text("Correct")
    expect(page.locator("#exercise-gap-for-ratio").get_by_text("not saving")).to_be_visible()


def test_loading_a_notebook_asks_before_it_replaces_an_answer(chapter):
    answer(chapter, "gap-for-ratio", "7")
    tools = chapter.locator(".tools")
    tools.locator("input").set_input_files(ROOT / "solutions" / "01-scores.ipynb")
    expect(tools).to_contain_text("Nothing was loaded")  # Playwright says no to a dialog.
    tools.locator("input").set_input_files(ROOT / "solutions" / "02-logistic.ipynb")
    expect(tools).to_contain_text("no answers for chapter 1")
    expect(chapter.locator("#exercise-gap-for-ratio input")).to_have_value("7")


@pytest.mark.parametrize("each", CHAPTERS, ids=lambda chapter: chapter.stem)
def test_every_solution_earns_full_marks_as_show_solution_gives_it(page, address, each):
    """Chapter 1 is typed key by key, and the rest are pasted."""
    page.goto(f"{address}book/{each.stem}.html")
    for exercise in each.exercises:
        box = page.locator(f"#exercise-{exercise.id}")
        box.get_by_role("button", name="Show solution").press("Enter")
        expect(box.locator(".to-type").first).to_be_visible()
        texts = box.locator(".to-type").all_inner_texts()
        verdict = answer(page, exercise.id, *texts, enter=paste_in if each.number > 1 else type_in)
        assert verdict.get_attribute("data-status") == "correct", verdict.inner_text()
    expect(page.locator(".your-answers")).to_contain_text(f"{each.points} of {each.points}")


def test_a_solutions_working_can_be_pasted_too(chapter):
    cell = solutions(CHAPTERS[0])["softmax-by-hand"]
    paste_in(chapter, fields_of(chapter, "softmax-by-hand"), cell)
    expect(chapter.locator("#exercise-softmax-by-hand .cm-content")).to_be_focused()
    chapter.keyboard.press("Shift+Enter")
    expect(chapter.locator("#exercise-softmax-by-hand .verdict")).to_contain_text("Correct")
    chapter.keyboard.press("Control+a")
    chapter.keyboard.type("0.1, 0.9")
    assert stored(chapter, "softmax-by-hand")["answer"] == {"value": "0.1, 0.9"}


def test_without_npm_the_book_is_readable_and_says_what_is_missing(
    page, address, installed, monkeypatch, tmp_path
):
    bare = installed[0] / "www" / "under" / "bare"
    shutil.copytree(bare.with_name("here"), bare, ignore=shutil.ignore_patterns("runtime"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    said = []
    runtime.install(bare / "_static" / "runtime", said.append)
    assert "needs npm" in said[0]
    page.goto(f"{address}../bare/book/01-scores.html")
    box = page.locator("#exercise-gap-for-ratio")
    expect(box).to_contain_text("built without npm")
    box.get_by_text("Hint 1").click()
    expect(box.get_by_text("998 classes")).to_be_visible()
