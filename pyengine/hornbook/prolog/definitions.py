"""What each name means: the user's predicates, the builtins and the libraries."""

from collections.abc import Callable

from ..terms.term import Term
from . import catalogue
from .clauses import Predicate
from .database import Database
from .libraries import Libraries
from .modes import Declaration, Key
from .registry import BUILTINS, Builtin, load_builtins


class Definitions:
    """The part of a machine that the compiler reads."""

    def __init__(
        self, on_redefined: Callable[[Key], None], run_directive: Callable[[Term], object]
    ) -> None:
        load_builtins()
        self.flags: dict[str, Term] = {}
        self.libraries = Libraries(run_directive)
        self.database = Database(on_redefined)
        self.predicates = self.database.predicates
        self.defined: dict[Key, Builtin] = {}  # this machine's own builtins

    def lookup(
        self, name: str, arity: int, module: str | None = None
    ) -> Predicate | Builtin | None:
        """What a name means to the user or, if one is named, inside a library."""
        key, libraries = (name, arity), self.libraries
        users = self.predicates.get(key)
        if module is not None and module in libraries:
            own = libraries.predicates(module).get(key)
            return own or self._builtin(key) or libraries.exported(key) or users
        return users or self._builtin(key) or libraries.exported(key)

    def declaration(self, key: Key, module: str | None = None) -> Declaration | None:
        """The mode line of what a name means; None if that is the user's or has none."""
        found = self.lookup(*key, module)
        if isinstance(found, Builtin):
            return found.declaration
        home = found and found.module and catalogue.libraries()[found.module].documented.get(key)
        return home.declaration if home else None

    def _builtin(self, key: Key) -> Builtin | None:
        return self.defined.get(key) or BUILTINS.get(key)

    def may_be_builtin(self, key: Key) -> bool:
        return self._builtin(key) is not None

    def all_predicates(self) -> list[Predicate]:
        return [*self.predicates.values(), *self.libraries.loaded_predicates()]

    @property
    def generation(self) -> int:
        """Moves whenever the program changes, other than by asserting or retracting facts."""
        return self.database.generation
