"""Laying out statements and proofs, as Markdown with maths or as plain text."""

import re
from collections.abc import Callable, Sequence

from softmaxlab.proof.language import display
from softmaxlab.proof.language.notation import Abbreviation
from softmaxlab.proof.language.script import Citation, Script, Step
from softmaxlab.proof.terms import Statement, Term


def escaped(text: str) -> str:
    """Plain text, made safe to put in Markdown."""
    return re.sub(r"[\\`*_\[\]<>|$&{}!#~]", lambda mark: f"&#{ord(mark[0])};", text)


def inline(item: Term | Statement) -> str:
    return f"$\\displaystyle {display.latex(item)}$"


def as_line(claims: Sequence[Statement], given: Sequence[Statement]) -> str:
    """`..., given ...`, in plain text."""
    conclusion, conditions = (" and ".join(map(display.text, s)) for s in (claims, given))
    return f"{conclusion}, given {conditions}" if given else conclusion


def as_sentence(claims: Sequence[Statement], given: Sequence[Statement]) -> str:
    """`If ..., then ...`, in Markdown."""
    chains: list[str] = []
    for before, claim in zip([None, *claims], claims, strict=False):
        if before and before.right is claim.left:  # 0 < s and s < 1 read as 0 < s < 1.
            chains[-1] += f" {display.latex_relation(claim.relation)} {display.latex(claim.right)}"
        else:
            chains.append(display.latex(claim))
    conclusion = "\n\nand\n\n".join(f"$$\n{chain}\n$$" for chain in chains)
    if not given:
        return conclusion
    conditions = [f"${display.latex(statement)}$" for statement in given]
    listed = f"{', '.join(conditions[:-1])} and " * (len(given) > 1) + conditions[-1]
    return f"If {listed}, then\n\n{conclusion}"


def as_equation(short: Abbreviation) -> Statement:
    """An abbreviation, as the equation that defines it."""
    index = Term("index", "~")
    arguments = [
        Term("each", index, Term("entry", p, index)) if p.op == "vector" else p
        for p in short.parameters
    ]
    return Statement(short(arguments, short.index), "==", short.body)


def as_table(
    script: Script, cite: Callable[[str], str] = escaped, words: Callable[[str], str] = escaped
) -> str:
    """A proof as a Markdown table, with a reason beside each step."""
    rows = (f"| {step} | {reason} |" for step, reason in as_rows(script, cite, words))
    return "\n".join(["| Step | Reason |", "|:--|:--|", *rows])


def as_rows(
    script: Script, cite: Callable[[str], str], words: Callable[[str], str]
) -> list[tuple[str, str]]:
    """Each step of a proof and its reason, in Markdown."""
    labels = {chain.name: "" for chain in script.chains if chain.name}
    labels = {name: f"({number})" for number, name in enumerate(labels, start=1)}

    def reason(step: Step) -> str:
        parts = []
        for item in step.reason:
            if isinstance(item, Citation):
                values = [f"${display.latex(v)} := {display.latex(to)}$" for v, to in item.values]
                name = labels.get(item.name) or cite(item.name)
                parts.append(f"{name} with {', '.join(values)}" if values else name)
            else:
                parts.append(words(item))
        return f"{step.lead} {', '.join(parts)}".strip()

    rows = [(f"Let {inline(as_equation(short))}", "") for short in script.definitions]
    for chain in script.chains:
        opening = f"{labels.get(chain.name, '')} {inline(chain.start)}".strip()
        if len(chain.steps) == 1 and chain.start.size + chain.end.size < 400:
            whole = f"{labels.get(chain.name, '')} {inline(chain.steps[0].statement)}"
            if len(display.text(chain.steps[0].statement)) < 70:
                rows.append((whole.strip(), reason(chain.steps[0])))
                continue
        rows.append((opening, ""))
        for step in chain.steps:
            relation, right = step.statement.relation, step.statement.right
            maths = rf"\quad {display.latex_relation(relation)} {display.latex(right)}"
            rows.append((f"$\\displaystyle {maths}$", reason(step)))
    return rows


def as_lines(script: Script) -> tuple[str, ...]:
    """A proof as it was read, in LaTeX, with the line on which each step stands."""
    lines = [rf"\text{{Let }} {display.latex(as_equation(short))}" for short in script.definitions]
    for chain in script.chains:
        lines.append(display.latex(chain.start))
        for step in chain.steps:
            relation = display.latex_relation(step.statement.relation)
            number = rf"\scriptstyle\text{{(line {step.line})}}"
            lines.append(rf"\quad {relation} {display.latex(step.statement.right)} \qquad {number}")
    return tuple(lines)


def as_text(script: Script) -> str:
    """A proof as it was read, with the line on which each step stands."""
    lines = [f"  {'':8}let {display.text(as_equation(short))}" for short in script.definitions]
    for chain in script.chains:
        label = f"have {chain.name}: " if chain.name else ""
        lines.append(f"  {'':8}{label}{display.text(chain.start)}")
        for step in chain.steps:
            relation = step.statement.relation.replace("==", "=")
            lines.append(f"  line {step.line:<2}   {relation} {display.text(step.statement.right)}")
    return "\n".join(lines)
