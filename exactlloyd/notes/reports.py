"""What checking, updating and comparing documents give back."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    """Lines and columns count from 1. `stated` is as typed, and `expected` is the right value."""

    file: str
    line: int
    column: int
    kind: str
    """relation, tag, block, unmatched or translation; for a remark, guess, order or unread."""
    message: str
    stated: str | None = None
    expected: str | None = None
    path: str | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}"


@dataclass(frozen=True, slots=True)
class NotesReport:
    """`counts` says how much was looked at. Remarks are worth a look, but fail nothing."""

    file: str
    findings: tuple[Finding, ...]
    counts: dict[str, int]
    remarks: tuple[Finding, ...] = ()
    diff: str = field(default="", repr=False)
    """A change that is due, and was not made."""

    @property
    def status(self) -> str:
        return "fails" if self.findings or self.diff else "holds"
