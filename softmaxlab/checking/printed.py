"""Keeping the start of what an answer prints."""

import io

MAX_CHARACTERS = 1500
MAX_LINES = 20


class Printed(io.StringIO):
    """A stream that stays small, however much is written to it."""

    def write(self, text: str) -> int:
        if (room := MAX_CHARACTERS + 1 - self.tell()) > 0:
            super().write(text[:room])
        return len(text)

    @property
    def text(self) -> str:
        """What was written, with a last line that says so if it was cut."""
        whole = self.getvalue()
        kept = "".join(whole[:MAX_CHARACTERS].splitlines(keepends=True)[:MAX_LINES])
        return kept.rstrip() if kept == whole else f"{kept.rstrip()}\n... (the rest was cut)"
