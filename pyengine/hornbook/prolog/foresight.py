"""Whether a goal that is built at run time could be a constraint.

A running clause cannot gain checks for woken goals, so this has to be known before it starts. It
takes two things: a call to a goal that no clause spells out, and a way to a constraint's name,
which is either written somewhere or made from text.
"""

from collections.abc import Mapping
from functools import cache

from ..terms.term import CONS, Term, Var, deref, indicator, is_compound
from ..terms.walk import subterms
from .bodies import called_goals
from .catalogue import declaration_of, predicates_with
from .clauses import Clause, Predicate
from .core import CONTROL_CONSTRUCTS
from .database import strip_module
from .modes import Effect, Key

_ASSERTING = frozenset({"assert", "asserta", "assertz"})
_GRAMMAR_CONTROL = frozenset({",", ";", "|", "->", "\\+", "{}"})
_LOADING = frozenset({"consult", "ensure_loaded", "use_module", "load_files", CONS})
# What can give an atom of several characters that the program does not hold.
_MAKING_NAMES = _LOADING - {CONS} | {
    *("atom_codes", "atom_chars", "atom_string", "string_to_atom", "name", "upcase_atom"),
    *("downcase_atom", "atom_concat", "text_concat", "atomic_concat", "sub_atom", "concat_atom"),
    *("atomic_list_concat", "normalize_space", "with_output_to", "current_op", "read", "read_term"),
    *("read_term_from_atom", "atom_to_term", "term_to_atom", "term_string", "read_file_to_terms"),
    *("csv_load", "sqlite_load"),
}


@cache
def _telling_names() -> frozenset[str]:
    return _MAKING_NAMES | {name for name, _ in predicates_with(Effect.CONSTRAINS)}


def _loads_a_file(goal: Term) -> bool:
    is_loading = goal[0] in _LOADING and len(goal) > 1
    return is_loading and not is_compound(deref(goal[1]), "library", 1)


class Foresight:
    """It reads each clause at most once, and facts only if some goal is unknown."""

    def __init__(self, own: Mapping[Key, Predicate]) -> None:
        self._own = own
        self._unread_rules: list[Clause] = []
        self._unread: set[Key] = set()
        self._calls_unknown = False
        self._plain: set[Key] = set()  # builtins that were seen to call nothing
        self._names: set[str] = set()
        self._has_outside_names = False

    def note_rule(self, clause: Clause) -> None:
        if self._calls_unknown:
            return
        if clause.origin is None:
            self._calls_unknown = self._has_unknown_goal(clause.body)
        else:  # the rest of its file may define what it calls
            self._unread_rules.append(clause)

    def note_loaded(self, key: Key) -> None:
        self._unread.add(key)

    def note_outside_names(self) -> None:
        """Something that cannot be read, such as a Python function, may give any name."""
        self._has_outside_names = True

    def may_build_constraint(self, query: Term) -> bool:
        query = deref(query)
        if type(query) is tuple and query[0] in _LOADING:
            return False  # nothing follows it, and what it loads is read in its turn
        self._read(query)  # it may store a name for a later query
        while self._unread_rules and not self._calls_unknown:
            self._calls_unknown = self._has_unknown_goal(self._unread_rules.pop().body)
        self._unread_rules.clear()
        if not self._calls_unknown and not self._has_unknown_goal(query):
            return False
        while self._unread:
            predicate = self._own.get(self._unread.pop())
            for clause in predicate.clauses if predicate else ():
                self._read(clause.head)
                self._read(clause.body)
        return self._has_outside_names or any(map(self._leads_to_constraint, self._names))

    def _leads_to_constraint(self, name: str) -> bool:
        constraints = predicates_with(Effect.CONSTRAINS)
        return name in _MAKING_NAMES or any(
            key[0] == name and key not in self._own for key in constraints
        )

    def _read(self, term: Term) -> None:
        telling = _telling_names()
        is_flat = type(term) is tuple and {tuple, Var}.isdisjoint(map(type, term))
        for part in (term, *term[1:]) if is_flat else subterms(term):
            if type(part) is str:
                if part in telling:
                    self._names.add(part)
            elif type(part) is tuple:
                name = part[0]
                if name in _LOADING:
                    self._has_outside_names |= name != CONS and _loads_a_file(part)
                elif name in telling and indicator(part) not in self._own:
                    self._names.add(name)
                elif name == "format" and len(part) == 4:
                    self._has_outside_names |= is_compound(deref(part[1]), "atom", 1)

    def _has_unknown_goal(self, body: Term) -> bool:
        pending, seen = [body], set()
        while pending:
            goal = pending.pop()
            if type(goal) is Var:
                if goal in seen:  # a query may be cyclic
                    continue
                seen.add(goal)
                if type(goal := deref(goal)) is Var:
                    return True
            if type(goal) is not tuple:
                continue
            key = (goal[0], len(goal) - 1)
            if key in CONTROL_CONSTRUCTS:
                pending += goal[1:]
            elif key in self._plain or key in self._own:
                continue
            elif key in predicates_with(Effect.CONSTRAINS):
                return True  # put together from a closure, as in `maplist(dif, Xs, Ys)`
            elif goal[0] in _GRAMMAR_CONTROL and len(goal) > 3:
                return True  # a grammar body, which phrase/2 translates when it runs
            elif goal[0] in _ASSERTING and len(goal) > 1:
                clause = strip_module(goal[1])
                if type(clause) is Var:
                    return True
                if is_compound(clause, ":-", 2):
                    pending.append(clause[2])
            elif _loads_a_file(goal):
                self._has_outside_names = True
                return True
            elif declaration := declaration_of(key):
                pending += [called for called, _ in called_goals(goal, declaration)]
                # A goal that runs in worlds of its own runs on this machine's code all the same.
                pending += [
                    arg
                    for arg, spec in zip(goal[1:], declaration.arguments, strict=False)
                    if spec.role == "apart"
                ]
                if key[0] not in _LOADING and all(a.mode != ":" for a in declaration.arguments):
                    self._plain.add(key)
        return False
