"""The zip that Gradescope builds an autograder from, and the program that the autograder runs."""

import importlib.metadata
import io
import json
import os
import secrets
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from softmaxlab.checking import Chapter
from softmaxlab.classroom import sandbox, submissions
from softmaxlab.classroom.course import Course, siblings
from softmaxlab.classroom.grading import Grade, Grader
from softmaxlab.classroom.runner import Limits
from softmaxlab.saving import write_new

#: What grading needs, at the versions here. Students' notebooks often import the last two.
_PACKAGES = ("numpy", "sympy", "mpmath", "ipython", "libcst", "psutil", "scipy", "matplotlib")
_SCRIPTS = ("setup.sh", "run_autograder")
#: Gradescope allows half a processor and ten minutes.
_LIMITS = Limits(seconds=10, whole=6)


def pack(path: Path, course: Course, chapters: Sequence[Chapter]) -> None:
    """Write a new zip with the two scripts, this package, and any private exercises."""
    package, packed = sandbox.PACKAGE, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in _SCRIPTS:
            script = zipfile.ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16  # Unix, and executable
            archive.writestr(
                script, (package / "classroom" / "templates" / name).read_text("utf-8")
            )
        for file in sorted(package.rglob("*.py")):
            archive.write(file, file.relative_to(package.parent))
        modules = [f"private/{at}/{module.name}" for at, module in enumerate(course.modules)]
        for name, module in zip(modules, course.modules, strict=True):
            archive.write(module, name)
            for file in set(siblings(module)) - {module.resolve()}:
                archive.write(file, Path(name).parent / file.relative_to(module.resolve().parent))
        numbers = [chapter.number for chapter in chapters]
        settings = {"chapters": numbers, "modules": modules, "seed": secrets.randbelow(10**9)}
        archive.writestr("private/settings.json", json.dumps(settings))
        # The pinned packages are sure to have wheels only for the Python that they came with.
        archive.writestr("python-version", "{}.{}\n".format(*sys.version_info))
        archive.writestr("requirements.txt", "".join(f"{_pinned(name)}\n" for name in _PACKAGES))
    write_new(path, packed.getvalue())


def _pinned(name: str) -> str:
    try:
        return f"{name}=={importlib.metadata.version(name)}"
    except importlib.metadata.PackageNotFoundError:
        return name


def run(root: Path) -> None:
    """Grade `root`/submission, and write `root`/results/results.json."""
    source = root / "source"
    settings = json.loads((source / "private" / "settings.json").read_text("utf-8"))
    course, launcher = Course([source / name for name in settings["modules"]]), _launcher(root)
    whole, public = (Grader(c, launcher, _LIMITS, settings["seed"]) for c in (course, Course()))
    try:
        found = submissions.collect([root / "submission"], submissions.Context(is_trusted=True))[0]
    except FileNotFoundError:
        found = []
    hidden, shown = [], []
    for grade in map(whole.grade, found):
        is_private = [course.chapters[number] in course.private for number in grade.chapters]
        hidden += [grade] if any(is_private) else []
        # What is shown at once must come from a run that never saw a private exercise's inputs.
        if not any(is_private):
            shown.append(grade)
        elif not all(is_private):
            shown.append(public.grade(grade.submission))
    chapters = course.numbered(settings["chapters"])
    results = json.dumps(_results(shown, hidden, course, chapters), indent=1)
    (root / "results" / "results.json").write_text(results, encoding="utf-8")


def _launcher(root: Path) -> sandbox.Launcher:
    """Gradescope's containers may forbid bubblewrap. There, an account with no rights will do."""
    try:
        return sandbox.bubblewrap([])
    except sandbox.NoSandboxError:
        if os.geteuid():
            raise
    for folder in (root / "results", root / "source" / "private", sandbox.PACKAGE / "problems"):
        if folder.exists():
            folder.chmod(0o700)
    return sandbox.Launcher(user=sandbox.NOBODY)


def _results(
    shown: Sequence[Grade], hidden: Sequence[Grade], course: Course, chapters: Sequence[Chapter]
) -> dict[str, Any]:
    lines = [f"{g.submission.file.path.name} was not graded: {g.cause}." for g in shown if g.cause]
    tests = []
    for chapter in chapters:
        is_private = chapter in course.private
        own = [g for g in (hidden if is_private else shown) if chapter.number in g.chapters]
        if len(own) != 1:
            count = "more than one notebook" if own else "no notebook"
            lines.append(f"There is {count} for chapter {chapter.number}. Hand in exactly one.")
            continue
        lines += [] if is_private else own[0].notes
        results = {result.exercise_id: result for result in own[0].results}
        for exercise in chapter.exercises:
            result = results[exercise.id]
            if result.status == "undecided" and not is_private:
                lines.append(f"{chapter.heading(exercise)} needs a person to mark it.")
            tests.append(
                {
                    "name": chapter.heading(exercise),
                    "score": result.score,
                    "max_score": result.max_score,
                    "status": "passed" if result.passed else "failed",
                    "output": f"{result.heading}. {result.feedback}",
                    "output_format": "text",
                    "visibility": "after_published" if is_private else "visible",
                    "tags": [result.status],
                }
            )
    report = {"output": "\n".join(dict.fromkeys(lines)), "output_format": "text", "tests": tests}
    return report if tests else {**report, "score": 0}  # Gradescope insists on a number.


if __name__ == "__main__":
    run(Path(sys.argv[1]))
