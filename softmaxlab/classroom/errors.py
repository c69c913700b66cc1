"""The two ways in which grading can be refused."""


class ClassroomError(Exception):
    """Something that the instructor gave cannot be used. The message says why."""


class UngradableError(Exception):
    """A submission gets no mark. `status` goes in the table; the message says why."""

    def __init__(self, cause: str, status: str = "unreadable") -> None:
        super().__init__(cause)
        self.status = status
