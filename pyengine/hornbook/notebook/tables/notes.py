"""What reading a table has to say, each remark at its line."""

from ...terms.place import Diagnostic, Place
from ..cells import HornbookError

HEADER_SETTING = "the Header setting (--header or --no-header)"
KEEP_ALL = 'To keep every row, set Rows to "Keep all" (--rows all).'
DROP_TOTALS = 'To leave it out, set Rows to "Without totals" (--rows no-totals).'


class Notes:
    def __init__(self, cell: str) -> None:
        self._cell = cell
        self.diagnostics: list[Diagnostic] = []

    def error(self, line: int, message: str) -> HornbookError:
        return HornbookError(message, Place(self._cell, line, 1))

    def warn(self, line: int, message: str) -> None:
        """The text could mean something else."""
        self.diagnostics.append(Diagnostic("warning", message, Place(self._cell, line, 1)))

    def inform(self, line: int, message: str) -> None:
        self.diagnostics.append(Diagnostic("info", message, Place(self._cell, line, 1)))
