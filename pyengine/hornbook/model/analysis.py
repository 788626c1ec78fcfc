"""What a predicate or a goal may do, through everything that it calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..prolog.arithmetic import COMPARISONS
from ..prolog.clauses import Clause, Predicate
from ..prolog.registry import Builtin
from ..terms.term import Term, Var, deref, extended, indicator, is_compound, new_var, split_list
from . import progress
from .goals import ARGUMENTS, CONNECTIVES, NEGATIONS, has_cut
from .graphs import components
from .rules import CHOOSE, DRAW, Model
from .sizes import Sizes

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_RANDOM_FUNCTIONS = {("random", 1), ("random_float", 0)}
# These print or look, and change nothing that a later goal could see.
_HARMLESS = frozenset(
    """write writeln writeq print nl tab put_char format write_term write_canonical portray_clause
    print_message listing flush_output clause current_predicate predicate_property current_op
    current_prolog_flag nb_getval b_getval setting_pita setting_mc""".split()  # noqa: SIM905
)
_CHOOSES, _OPEN, _EFFECTS, _CHANGES, _CHANCE, _FRESH, _RECURSIVE, _TABLES, _NEGATIVE = (
    1 << bit for bit in range(9)
)
# What sets each field of Traits.
_FIELDS: tuple[int, ...] = (_CHOOSES | _OPEN, _CHOOSES, _OPEN, _EFFECTS, _CHANGES, _CHANCE, _FRESH)
_FIELDS += (_RECURSIVE, _TABLES, _NEGATIVE)


class Traits(NamedTuple):
    """Each is true if it may be. All but the last two cover whatever is called, at any depth."""

    random: bool  # makes a random choice of the model, or calls a goal that is not yet known
    chooses: bool  # the former
    open: bool  # the latter
    effects: bool  # reads or writes a stream, the database or other state
    changes_state: bool  # has an effect other than printing or looking
    chance: bool  # draws outside the model, as random/1 and a nested sampling query do
    fresh: bool  # calls msw/2 without memoization, so two calls may disagree within a world
    recursive: bool  # or may give answers without end in some other way
    uses_tables: bool
    negative_cycle: bool  # has a tabled cycle through negation
    cuts: bool = False  # a clause in this predicate's own cycle has a cut
    tabled: bool = False

    @property
    def impure(self) -> bool:
        return self.effects or self.chance or self.fresh


class _Call(NamedTuple):
    callee: Predicate
    goal: Term
    negated: bool
    clause: Clause | None


@dataclass
class _Scan:
    """What some clauses do themselves, and whom they call."""

    flags: int = 0
    cuts: bool = False
    calls: list[_Call] = field(default_factory=list)


class Analysis:
    """Worked out on demand. Get one from `analysis_of`, which notices when the program changes."""

    def __init__(self, machine: "Machine") -> None:
        self._machine = machine
        self._scans: dict[Predicate, _Scan] = {}
        self._flags: dict[Predicate, int] = {}
        self._cycles: dict[Predicate, list[Predicate]] = {}
        self._traits: dict[Predicate, Traits] = {}

    def of_predicate(self, predicate: Predicate) -> Traits:
        traits = self._traits.get(predicate)
        if traits is None:
            flags = self._flags_of(predicate)
            cuts = any(self._scans[member].cuts for member in self._cycles.get(predicate, ()))
            traits = self._traits[predicate] = _traits(flags, cuts, predicate.tabled)
        return traits

    def of_goal(self, goal: Term, module: str | None = None) -> Traits:
        scan = _Scan()
        self._scan_body(goal, module, None, scan)
        for call in scan.calls:
            scan.flags |= self._flags_of(call.callee)
        return _traits(scan.flags, False, False)

    def reach(self, goal: Term) -> list[Predicate]:
        """The predicates that a goal can be seen to call, the libraries' too."""
        scan = _Scan()
        self._scan_body(goal, None, None, scan)
        return self.reach_of([call.callee for call in scan.calls])

    def reach_of(self, predicates: list[Predicate]) -> list[Predicate]:
        return [member for found in components(predicates, self._callees) for member in found]

    def cycles_to_table(self, predicates: list[Predicate]) -> list[Predicate]:
        """Those of the cycles through these predicates in which a call may meet itself again."""
        chosen: list[Predicate] = []
        seen: set[Predicate] = set()
        for predicate in predicates:
            traits = self.of_predicate(predicate)
            cycle = self._cycles.get(predicate)
            if cycle and predicate not in seen and not traits.cuts and not traits.impure:
                seen.update(cycle)
                if not progress.always_progresses(self._steps(cycle)):
                    chosen += cycle
        return chosen

    def _steps(self, cycle: list[Predicate]) -> Iterator[progress.Step]:
        members, sizes = set(cycle), Sizes(self.reach_of(cycle))
        for caller in cycle:
            for callee, goal, _, clause in self._scans[caller].calls:
                if callee in members and clause is not None:
                    yield progress.step(caller, clause, callee, goal, sizes)

    def _flags_of(self, predicate: Predicate) -> int:
        if predicate not in self._flags:
            for component in components([predicate], self._unfinished_callees):
                self._finish(component)
        return self._flags[predicate]

    def _finish(self, component: list[Predicate]) -> None:
        members = set(component)
        flags = _TABLES if any(member.tabled for member in component) else 0
        negative = _NEGATIVE if flags else 0
        for member in component:
            flags |= self._scans[member].flags
            for call in self._scans[member].calls:
                if call.callee in members:
                    flags |= _RECURSIVE | (negative if call.negated else 0)
                    self._cycles[member] = component
                else:
                    flags |= self._flags[call.callee]
        self._flags.update(dict.fromkeys(component, flags))

    def _unfinished_callees(self, predicate: Predicate) -> list[Predicate]:
        return [callee for callee in self._callees(predicate) if callee not in self._flags]

    def _callees(self, predicate: Predicate) -> list[Predicate]:
        scan = self._scans.get(predicate)
        if scan is None:
            scan = self._scans[predicate] = _Scan()
            for clause in predicate.clauses if predicate.not_ground else ():
                scan.cuts = scan.cuts or has_cut(clause.body)
                self._scan_body(clause.body, predicate.module, clause, scan)
        return [call.callee for call in scan.calls]

    def _scan_body(self, body: Term, home: str | None, clause: Clause | None, scan: _Scan) -> None:
        pending = [(body, home, False)]
        while pending:
            goal, module, negated = pending.pop()
            goal = deref(goal)
            if type(goal) is not str and type(goal) is not tuple:
                scan.flags |= _OPEN if type(goal) is Var else 0
                continue
            key = indicator(goal)
            if key in CONNECTIVES:
                is_test = key[0] in ("->", "*->")
                pending += [(goal[2], module, negated), (goal[1], module, negated or is_test)]
            elif key == (":", 2) and type(qualifier := deref(goal[1])) is str:
                known = qualifier in self._machine.libraries.files()
                pending.append((goal[2], qualifier if known else None, negated))
            elif key in ((CHOOSE, 4), (DRAW, 4)):
                scan.flags |= _CHOOSES
            elif key == ("$switch", 4):
                memoized = self._machine.state(Model).is_set("prism_memoization")
                scan.flags |= 0 if memoized else _FRESH
            elif key[0] == ">>" and key[1] >= 2:
                pending.append((_lambda_body(goal), module, negated))
            else:
                callee = self._machine.lookup(*key, module)
                is_users = isinstance(callee, Predicate) and callee.module is None
                if key in ARGUMENTS and not is_users:
                    hidden = negated or key in NEGATIONS or key == ("forall", 2)
                    pending += [(inner, module, hidden) for inner in _called(goal, ARGUMENTS[key])]
                elif isinstance(callee, Predicate):
                    scan.calls.append(_Call(callee, goal, negated, clause))
                elif isinstance(callee, Builtin):
                    scan.flags |= _builtin_flags(callee, goal)
                    if not _is_inference(callee):
                        shape = "".join("0" if a.mode == ":" else "." for a in callee.arguments)
                        pending += [(inner, module, negated) for inner in _called(goal, shape)]


def _traits(flags: int, cuts: bool, tabled: bool) -> Traits:
    return Traits._make([*[bool(flags & mask) for mask in _FIELDS], cuts, tabled])


def _called(goal: Term, shape: str) -> Iterator[Term]:
    for position, mark in enumerate(shape, 1):
        if mark == "g" or mark.isdigit():
            count = 0 if mark == "g" else int(mark)
            known = goal[position + 1 :] if goal[0] == "call" else ()
            yield _applied(goal[position], known or tuple(new_var() for _ in range(count)))


def _applied(closure: Term, arguments: tuple[Term, ...]) -> Term:
    closure = deref(closure)
    if is_compound(closure, ":", 2):
        return (":", closure[1], _applied(closure[2], arguments))
    return extended(closure, arguments) if type(closure) in (str, tuple) else closure


def _lambda_body(call: Term) -> Term:
    parameters = deref(call[1])
    if is_compound(parameters, "/", 2):
        parameters = parameters[2]
    return _applied(call[2], call[3 + len(split_list(parameters)[0]) :])


def _is_inference(builtin: Builtin) -> bool:
    """These run their goals in worlds of their own, whose choices are not the caller's."""
    return ".inference" in builtin.function.__module__


def _builtin_flags(builtin: Builtin, goal: Term) -> int:
    if builtin.name == "is" or builtin.name in COMPARISONS:
        return _CHANCE if _draws(goal) else 0
    if builtin.name == "repeat" or (builtin.name == "between" and type(deref(goal[2])) is str):
        return _RECURSIVE
    if builtin.pure:
        return 0
    if _is_inference(builtin) or "random" in builtin.function.__module__:
        return _CHANCE
    return _EFFECTS if builtin.name in _HARMLESS else _EFFECTS | _CHANGES


def _draws(expression: Term) -> bool:
    pending = [expression]
    while pending:
        part = deref(pending.pop())
        if type(part) in (str, tuple) and indicator(part) in _RANDOM_FUNCTIONS:
            return True
        if type(part) is tuple:
            pending += part[1:]
    return False


class _Latest:
    analysis: Analysis | None = None
    made_for: tuple[int, bool] = (-1, False)


def analysis_of(machine: "Machine") -> Analysis:
    latest = machine.state(_Latest)
    now = (machine.database.generation, machine.state(Model).is_set("prism_memoization"))
    if latest.analysis is None or latest.made_for != now:
        latest.analysis, latest.made_for = Analysis(machine), now
    return latest.analysis
