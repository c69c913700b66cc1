"""Reading the syntax of later Pythons, with LibCST."""

import libcst


def with_plain_f_strings(source: str) -> str | None:
    """The code with f-strings that Python 3.11 accepts; or None if no Python can parse it.

    From 3.12, `f"{d["a"]}"` is allowed. It becomes `(lambda _0: f"{_0}")((d["a"]))`.
    """
    try:
        return libcst.parse_module(source).visit(_Hoister()).code
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, libcst.CSTLogicError):
        return None


class _Hoister(libcst.CSTTransformer):
    """Moves the expressions out of each string, into the arguments of a lambda."""

    def on_visit(self, node: libcst.CSTNode) -> bool:
        return not isinstance(node, libcst.FormattedString | libcst.ConcatenatedString)

    def on_leave(self, original: libcst.CSTNode, updated: libcst.CSTNode) -> libcst.CSTNode:  # type: ignore[override]
        if self.on_visit(original):
            return updated
        blanks = _Blanks()
        code_for = libcst.Module([]).code_for_node
        text = code_for(updated.visit(blanks))  # type: ignore[arg-type]
        if not blanks.expressions:
            return updated
        names = ", ".join(f"_{at}" for at in range(len(blanks.expressions)))
        values = ", ".join(f"({code_for(e.visit(self))})" for e in blanks.expressions)  # type: ignore[arg-type]
        return libcst.parse_expression(f"(lambda {names}: {text})({values})")


class _Blanks(libcst.CSTTransformer):
    """Replaces the expressions in one string by `_0`, `_1` and so on."""

    def __init__(self) -> None:
        self.expressions: list[libcst.BaseExpression] = []

    def visit_FormattedStringExpression(self, node: libcst.FormattedStringExpression) -> bool:
        return False

    def leave_FormattedStringExpression(
        self, original: libcst.FormattedStringExpression, updated: libcst.FormattedStringExpression
    ) -> libcst.FormattedStringExpression:
        name = libcst.Name(f"_{len(self.expressions)}")
        self.expressions.append(updated.expression)
        parts = [part.visit(self) for part in updated.format_spec or ()]
        spec = None if updated.format_spec is None else parts
        return updated.with_changes(expression=name, format_spec=spec)
