"""The book's own MyST directives, which draw their content from the package."""

import inspect
import re
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective

from softmaxlab import theorems
from softmaxlab.problems import CHAPTERS, chapter_of, find
from softmaxlab.publishing import forms, theorem_boxes
from softmaxlab.publishing.sliders import SLIDERS

_FLAW = re.compile(r"^:::\{flaw\} (\S+)\n(.+?)\n\n", re.MULTILINE | re.DOTALL)


class MarkdownDirective(SphinxDirective):
    """A directive that expands to MyST."""

    @property
    def in_print(self) -> bool:
        return bool(self.config.softmaxlab_print)

    def markdown(self, *arguments: str) -> str:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        try:
            text = self.markdown(*self.arguments)
        except ValueError as error:
            raise self.error(str(error)) from error
        holder = nodes.Element()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return list(holder.children)


class ExerciseDirective(MarkdownDirective):
    """`{exercise} id`: the question, its hints folded away, and links to work on it."""

    required_arguments: ClassVar[int] = 1

    def markdown(self, *arguments: str) -> str:
        exercise = find(arguments[0])
        chapter = chapter_of(exercise)
        hints = [inspect.cleandoc(hint) for hint in exercise.hints]
        links = [exercise.worth, f"{{ref}}`Solution <solution-{exercise.id}>`"]
        if self.in_print:
            page = f"{{latex}}`\\onpage{{solutions/{chapter.stem}:solution-{exercise.id}}}`"
            blocks = [*(f"*Hint.* {hint}" for hint in hints), " · ".join(links) + page]
        else:
            links.append(f"{{download}}`Notebook </exercises/{chapter.stem}.ipynb>`")
            if exercise.kind.is_mathematics:
                links.append("{doc}`How to type it </book/checker>`")
            blocks = [
                f"```{{raw}} html\n{forms.answer(exercise)}\n```",
                *(f":::{{dropdown}} Hint {n}\n{hint}\n:::" for n, hint in enumerate(hints, 1)),
                f":::{{container}} exercise-links\n{' · '.join(links)}\n:::",
            ]
        return (
            f"::::{{admonition}} {chapter.heading(exercise)}\n"
            f":class: exercise\n:name: exercise-{exercise.id}\n\n"
            + "\n\n".join([exercise.wording_in_page, *blocks])
            + "\n::::"
        )


class TheoremDirective(MarkdownDirective):
    """`{theorem} id`: the statement that was checked, and its proof. A body introduces it."""

    required_arguments: ClassVar[int] = 1
    has_content: ClassVar[bool] = True

    def markdown(self, *arguments: str) -> str:
        if arguments[0] not in theorems.THEOREMS:
            raise ValueError(f"There is no theorem {arguments[0]!r}.")
        theorem = theorems.THEOREMS[arguments[0]]
        return theorem_boxes.box(theorem, "\n".join(self.content), self.in_print)


class FlawDirective(MarkdownDirective):
    """`{flaw} id`: a false statement as its first paragraph, then the correction."""

    required_arguments: ClassVar[int] = 1
    has_content: ClassVar[bool] = True

    def markdown(self, *arguments: str) -> str:
        options = [":class: flaw", f":name: flaw-{arguments[0]}", ""]
        return "\n".join([":::{admonition} A common mistake", *options, *self.content, ":::"])


class TheoremIndexDirective(MarkdownDirective):
    """`{theorem-index}`: every theorem of every chapter, with its status."""

    def markdown(self, *arguments: str) -> str:
        return "\n\n".join(
            f"```{{rubric}} Chapter {chapter.number}: {chapter.title}\n```\n\n"
            + theorem_boxes.index(theorems.BY_CHAPTER[chapter.number])
            for chapter in CHAPTERS
        )


class FlawIndexDirective(MarkdownDirective):
    """`{flaw-index}`: every common mistake, with a link to its correction."""

    def markdown(self, *arguments: str) -> str:
        blocks = []
        for chapter in CHAPTERS:
            source = Path(self.env.srcdir, "book", f"{chapter.stem}.md").read_text("utf-8")
            items = [
                f"- {' '.join(quoted.split())} [Why not](#flaw-{name})"
                for name, quoted in _FLAW.findall(source)
            ]
            blocks += [
                f"```{{rubric}} Chapter {chapter.number}: {chapter.title}\n```",
                "\n".join(items),
            ]
        return "\n\n".join(blocks)


class ProgressDirective(MarkdownDirective):
    """`{progress}`: every exercise, for the page to mark with the reader's results."""

    def markdown(self, *arguments: str) -> str:
        return "\n\n".join(f"```{{raw}} html\n{forms.progress(c)}\n```" for c in CHAPTERS)


class SliderDirective(MarkdownDirective):
    """`{slider} name`: a figure that moves. The body is its caption."""

    required_arguments: ClassVar[int] = 1
    has_content: ClassVar[bool] = True

    def markdown(self, *arguments: str) -> str:
        return "\n".join(self.content)

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        if name not in SLIDERS:
            raise self.error(f"There is no slider {name!r}.")
        caption = nodes.caption("", "", *super().run()[0].children)
        drawing: nodes.Node
        if self.in_print:
            readout = SLIDERS[name].still(Path(self.env.srcdir, f"{name}.pdf"))
            drawing = nodes.image(uri=f"/{name}.pdf", width="70%")
            caption += nodes.Text(f" (It moves in the online book. Shown here: {readout})")
        else:
            drawing = nodes.raw("", SLIDERS[name].html(), format="html")
        figure = nodes.figure("", drawing, caption, names=[f"slider-{name}"])
        self.state.document.note_explicit_target(figure, figure)
        return [figure]


DIRECTIVES = {
    "progress": ProgressDirective,
    "slider": SliderDirective,
    "exercise": ExerciseDirective,
    "theorem": TheoremDirective,
    "flaw": FlawDirective,
    "theorem-index": TheoremIndexDirective,
    "flaw-index": FlawIndexDirective,
}
