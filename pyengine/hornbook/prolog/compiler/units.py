"""The functions that a procedure is made of, each interpreted until it is hot."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from ...terms.term import Term, Var
from ...terms.unify import undo
from ..results import Result
from .context import Context
from .goals import Procedure, Rule
from .interpreter.rules import Rules
from .interpreter.steps import interpreting
from .links import Function, Link
from .lowering.body import lower_rest
from .lowering.procedure import MOST_RULES, Clauses
from .lowering.sieve import compile_sieve, sieve_tests
from .openings import choose_switch, looks_deterministic
from .planning import Home, Rest
from .profile import Unit, probe_at, seen_at
from .wrappers import behind_barrier


def continuation(home: Home, rest: Rest) -> Link:
    # Shared, or a long clause would be compiled anew for each way of getting part way through.
    shared = rest.goals[0].derived if rest.goals else rest.ending.derived
    if rest not in shared:
        home = home._replace(hint=home.hint.removesuffix("_rest") + "_rest")
        link = shared[rest] = link_to(home, rest)
        tests = sieve_tests(rest.goals, rest.live + rest.received)
        if tests and rest.received and not rest.is_bare:
            sieve = partial(compile_sieve, home.linker, tests, rest.live, rest.received)
            link.sieve = Link("sieve", 2, lambda *_: sieve())
    return shared[rest]  # type: ignore[no-any-return]


def link_to(home: Home, rest: Rest) -> Link:
    def build(link: Link, _: object) -> Function:
        return Unit(link, interpreting(home, rest), partial(lower_rest, home, rest)).start

    return Link(home.hint, 2, build)


class Version:
    """A procedure for one pattern of modes."""

    def __init__(self, linker: Context, procedure: Procedure, modes: str) -> None:
        rules = self.rules = tuple(procedure.rules)
        self.procedure = procedure
        self.modes = modes
        self.inputs = [position for position, mode in enumerate(modes) if mode == "i"]
        self.builds_late = len(rules) <= MOST_RULES and looks_deterministic(procedure, modes)
        self.derived: dict[Hashable, Any] = {}
        names = {var: name for rule in rules for var, name in rule.names.items()}
        self.home = Home(linker, f"{procedure.name}_{modes}".rstrip("_"), procedure.owner, names)
        self._interpreter = Rules(self.home, modes, self.builds_late)

    def entry(self, link: Link, unbound: frozenset[int] = frozenset()) -> Function:
        """`unbound` holds the arguments that an earlier function has found unbound."""

        def interpret(args: tuple[Term, ...]) -> Result:
            for position, arg in zip(self.inputs, args, strict=True):
                probe_at((self, unbound, position)).note(arg)
            return self._interpreter.solve(self.rules, args)

        def lower(unit: Unit) -> Function:
            seen = {p: probe for p in self.inputs if (probe := seen_at((self, unbound, p)))}
            bound = [p for p in seen if p not in unbound and seen[p].only is not Var]
            switch = choose_switch(self.rules[:MOST_RULES], bound)
            clauses = Clauses(self, unit, self.home.hint, switch)
            if switch is None:
                return clauses.entry(seen, None)
            return clauses.entry(seen, self._for_unbound(unbound | {switch}))

        return Unit(link, interpret, lower).start

    def _for_unbound(self, unbound: frozenset[int]) -> Link:
        hint = f"{self.home.hint}_unbound"
        link = Link(hint, len(self.inputs), lambda link, _: self.entry(link, unbound))
        return self.derived.setdefault(unbound, link)  # type: ignore[no-any-return]

    def retry(self, rules: tuple[Rule, ...], switch: int | None) -> Link:
        """For a choice `[value, retry, mark, input, ...]`, whose switch is bound."""
        hint = f"retry_{self.home.hint}"

        def interpret(args: tuple[Any, ...]) -> Result:
            _, _, start, *inputs = args[0]
            undo(start)
            return self._interpreter.solve(rules, inputs)

        def build(link: Link, _: object) -> Function:
            return Unit(
                link, interpret, lambda u: Clauses(self, u, hint, switch).retry(rules)
            ).start

        return self.derived.setdefault((rules, switch), Link(hint, 1, build))  # type: ignore[no-any-return]

    def general(self, rules: tuple[Rule, ...]) -> Function:
        """Interprets these rules."""
        return lambda *args: self._interpreter.solve(rules, args)

    def alone(self, link: Link) -> Function:
        def interpret(args: tuple[Any, ...]) -> Result:
            return self._interpreter.alone(self.rules[0], args[0], args[1])

        def lower(unit: Unit) -> Function:
            return Clauses(self, unit, self.home.hint, None).alone(lambda *args: interpret(args))

        return Unit(link, interpret, lower).start


def procedure_function(
    linker: Context, procedure: Procedure, modes: str, link: Link, _: object = None
) -> Function:
    version = Version(linker, procedure, modes)
    if not procedure.has_barrier:
        return version.entry(link)
    arity = len(version.inputs)
    return behind_barrier(linker, Link(link.hint, arity, lambda x, _: version.entry(x)), arity)


def clause_function(linker: Context, procedure: Procedure, modes: str, link: Link) -> Function:
    """One clause as a function of `(inputs, alternative)`. It returns None if it does not apply."""
    version = Version(linker, procedure, modes)
    if not procedure.has_barrier:
        return version.alone(link)
    return behind_barrier(linker, Link(link.hint, 2, lambda x, _: version.alone(x)), 2)
