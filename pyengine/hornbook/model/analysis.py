"""What a predicate or a goal may do, through everything that it calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..prolog.arithmetic import COMPARISONS
from ..prolog.bodies import called_goals, has_cut
from ..prolog.clauses import Clause, Predicate
from ..prolog.core import CONTROL_CONSTRUCTS
from ..prolog.database import Database, Key
from ..prolog.functions import FUNCTIONS
from ..prolog.libraries import Libraries
from ..prolog.modes import Declaration, Effect
from ..prolog.registry import Builtin
from ..terms.term import Term, Var, deref, indicator
from ..terms.walk import subterms
from . import progress
from .graphs import components
from .rules import CHOOSE, Model
from .sizes import Sizes
from .switches import EXPANSION, SWITCH, Switches

_CHOOSES, _OPEN, _EFFECTS, _CHANGES, _CHANCE, _SWITCHES, _RECURSIVE, _TABLES, _NEGATIVE, _COUNTS = (
    1 << bit for bit in range(10)
)
# What sets each field of Traits.
_FIELDS: tuple[int, ...] = (_CHOOSES | _OPEN, _CHOOSES, _OPEN, _EFFECTS, _CHANGES, _CHANCE)
_FIELDS += (_SWITCHES, _RECURSIVE, _TABLES, _NEGATIVE, _COUNTS | _OPEN | _EFFECTS | _CHANCE)
_OF_EFFECT = {
    Effect.LOOKS: _EFFECTS,
    Effect.PRINTS: _EFFECTS,
    Effect.CHANGES: _EFFECTS | _CHANGES,
    Effect.DRAWS: _CHANCE,
    Effect.CHOOSES: _CHOOSES,
    Effect.ENDLESS: _RECURSIVE,
}
_CONSTANTS = frozenset([str, int, float])
# Any other predicate that takes a goal is taken to count the goal's answers.
_BLIND_TO_DUPLICATES = frozenset(
    ["call", "once", "ignore", "catch", "forall", "phrase", "maplist", "foldl", ">>", "db"]
)


class Host(Protocol):
    """A machine that holds a model."""

    analysis: "Analysis | None"
    database: Database
    libraries: Libraries
    model: Model
    switches: Switches

    def lookup(
        self, name: str, arity: int, module: str | None = None
    ) -> Predicate | Builtin | None: ...

    def declaration(self, key: Key, module: str | None = None) -> Declaration | None: ...


class Traits(NamedTuple):
    """Each is true if it may be. All but the last two cover whatever is called, at any depth."""

    random: bool  # makes a random choice of the model, or calls a goal that is not yet known
    chooses: bool  # the former
    open: bool  # the latter
    effects: bool  # reads or writes a stream, the database or other state
    changes_state: bool  # has an effect other than printing or looking
    chance: bool  # draws outside the model, as random/1 and a nested sampling query do
    switches: bool  # reads a switch's next outcome, and so moves the state of its proof
    recursive: bool  # or may give answers without end in some other way
    uses_tables: bool
    negative_cycle: bool  # has a tabled cycle through negation
    counts: bool  # can tell whether a goal that it calls gives an answer twice
    cuts: bool = False  # a clause in this predicate's own cycle has a cut
    tabled: bool = False

    @property
    def impure(self) -> bool:
        return self.effects or self.chance


class _Call(NamedTuple):
    callee: Predicate
    goal: Term
    negated: bool
    clause: Clause | None  # None if nothing links the call's arguments to its caller's


@dataclass
class _Scan:
    """What some clauses do themselves, and whom they call."""

    flags: int = 0
    cuts: bool = False
    calls: list[_Call] = field(default_factory=list)
    # Calls to the user's predicates with only constants in them are alike, and listed once.
    constant_calls: set[tuple[Key, bool]] = field(default_factory=set)


class Analysis:
    """Worked out on demand. Get one from `analysis_of`, which notices when the program changes."""

    def __init__(self, machine: Host) -> None:
        self.made_for = _circumstances(machine)
        self._machine = machine
        self._scans: dict[Predicate, _Scan] = {}
        self._flags: dict[Predicate, int] = {}
        self._cycles: dict[Predicate, list[Predicate]] = {}
        self._traits: dict[Predicate, Traits] = {}

    def after_tabling(self) -> "Analysis":
        """The analysis of the same clauses, once some of their predicates are tabled."""
        twin = Analysis(self._machine)
        twin._scans = self._scans
        return twin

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

    def cycles_to_table(self, predicates: list[Predicate], every: bool) -> list[list[Predicate]]:
        """Those of the cycles through these predicates in which a call may meet itself again.

        With `every`, also those in which it may only be repeated. The solver remembers those of
        them that are random anyway.
        """
        chosen: list[list[Predicate]] = []
        seen: set[Predicate] = set()
        for predicate in predicates:
            traits = self.of_predicate(predicate)
            cycle = self._cycles.get(predicate)
            if cycle and predicate not in seen and not traits.cuts and not traits.impure:
                seen.update(cycle)
                repeats = every and not traits.chooses and not self._is_plain_loop(cycle)
                if repeats or not progress.always_progresses(self._steps(cycle)):
                    chosen.append(cycle)
        return chosen

    def _is_plain_loop(self, cycle: list[Predicate]) -> bool:
        """Whether it recurs in one place, after nothing that has several answers."""
        calls = [c for member in cycle for c in self._scans[member].calls if c.callee in cycle]
        if len(calls) > len(cycle):
            return False
        before = [
            g for c in calls if c.clause for g in progress.goals_before(c.goal, c.clause.body)
        ]
        found = [self._machine.lookup(*indicator(g)) for g in before if type(g) in (str, tuple)]
        return all(isinstance(callee, Builtin) and callee.style == "plain" for callee in found)

    def _steps(self, cycle: list[Predicate]) -> Iterator[progress.Step]:
        members, sizes = set(cycle), Sizes(self.reach_of(cycle))
        for caller in cycle:
            for callee, goal, _, clause in self._scans[caller].calls:
                if callee not in members:
                    continue
                if clause is None:
                    yield progress.Step(caller, callee, frozenset())
                    continue
                # After a switch is read, no call is like an earlier one: it reads on.
                if not any(map(self._reads_a_switch, progress.goals_before(goal, clause.body))):
                    yield progress.step(caller, clause, callee, goal, sizes)

    def _reads_a_switch(self, goal: Term) -> bool:
        key = indicator(goal)
        is_msw = key == ("msw", 2) and key not in self._machine.database.predicates
        return key == (EXPANSION, 2) or (is_msw and not self.made_for.is_memoized)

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
                self._scan_body(clause.body, predicate.module, clause, scan)
        return [call.callee for call in scan.calls]

    def _scan_body(self, body: Term, home: str | None, clause: Clause | None, scan: _Scan) -> None:
        machine, own = self._machine, self._machine.database.predicates
        plain = not self.made_for.has_switches  # or what precedes a call would matter
        pending = [(body, home, False)]
        while pending:
            goal, module, negated = pending.pop()
            goal = deref(goal)
            if type(goal) is Var:
                scan.flags |= _OPEN | (_SWITCHES if self.made_for.has_switches else 0)
            if type(goal) is not str and type(goal) is not tuple:
                continue
            key = (goal, 0) if type(goal) is str else (goal[0], len(goal) - 1)
            if key == (CHOOSE, 4):
                scan.flags |= _CHOOSES
                continue
            if key in own and module is None and _CONSTANTS.issuperset(map(type, goal)) and plain:
                if (key, negated) not in scan.constant_calls:
                    scan.constant_calls.add((key, negated))
                    scan.calls.append(_Call(own[key], goal, negated, None))
                continue
            if key == ("!", 0) and clause and not scan.cuts:
                scan.cuts = has_cut(clause.body)
            if key in CONTROL_CONSTRUCTS:
                is_test = key[0] in ("->", "*->")
                pending += [(goal[2], module, negated), (goal[1], module, negated or is_test)]
                continue
            if key == (":", 2) and type(qualifier := deref(goal[1])) is str:
                known = qualifier in machine.libraries.files()
                pending.append((goal[2], qualifier if known else None, negated))
                continue
            callee = machine.lookup(*key, module)
            declaration = machine.declaration(key, module)
            if declaration and declaration.effects:
                scan.flags |= _flags_of_effects(declaration.effects)
            if declaration and declaration.takes_goals:
                for inner, argument in called_goals(goal, declaration):
                    is_negated = argument.role == "negated"
                    pending.append((inner, module, negated or is_negated))
                    if not is_negated and key[0] not in _BLIND_TO_DUPLICATES:
                        scan.flags |= _COUNTS
            elif isinstance(callee, Predicate):
                scan.calls.append(_Call(callee, goal, negated, clause))
            elif callee is not None:
                scan.flags |= self._flags_of_arguments(goal, key)

    def _flags_of_arguments(self, goal: Term, key: Key) -> int:
        """What a builtin does beyond its declaration, given how it is called."""
        if key == (EXPANSION, 2) or (key == (SWITCH, 4) and not self.made_for.is_memoized):
            return _SWITCHES
        if key == ("between", 3) and type(deref(goal[2])) is str:
            return _RECURSIVE
        if key == ("is", 2) or key[0] in COMPARISONS:
            parts = [indicator(part) for part in subterms(goal) if type(part) in (str, tuple)]
            draws = any(p in FUNCTIONS and Effect.DRAWS in FUNCTIONS[p].effects for p in parts)
            return _CHANCE if draws else 0
        return 0


def _flags_of_effects(effects: Effect) -> int:
    flags = 0
    for effect in effects:
        flags |= _OF_EFFECT.get(effect, 0)
    return flags


def _traits(flags: int, cuts: bool, tabled: bool) -> Traits:
    return Traits._make([*[bool(flags & mask) for mask in _FIELDS], cuts, tabled])


class _Circumstances(NamedTuple):
    generation: int
    is_memoized: bool
    has_switches: bool  # which a goal that is not yet known may read


def _circumstances(machine: Host) -> _Circumstances:
    is_memoized, switches = machine.model.is_set("prism_memoization"), machine.switches
    is_prism = bool(switches.declared) or ("values", 2) in machine.database.predicates
    has_switches = switches.has_grammar or (is_prism and not is_memoized)
    return _Circumstances(machine.database.generation, is_memoized, has_switches)


def analysis_of(machine: Host) -> Analysis:
    if machine.analysis is None or machine.analysis.made_for != _circumstances(machine):
        machine.analysis = Analysis(machine)
    return machine.analysis
