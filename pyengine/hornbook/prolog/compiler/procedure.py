"""The function for a procedure in one mode: its clauses in order, each guarded by its head."""

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING

from ...terms.term import Term, Var, deref, new_var
from ..clauses import principal_key
from .body import Alternative, Body, Ending, Loop
from .goals import Procedure, Rule, Test, variables_of
from .links import Function, Link
from .matching import has_functor, is_small
from .scope import Scope
from .selection import (
    choose_switch,
    contradict,
    fits,
    leading_tests,
    looks_deterministic,
    may_unify,
    necessary_tests,
    patterns,
    places_of,
)

if TYPE_CHECKING:
    from .linker import Linker

MOST_RULES = 24  # in one function
_MOST_RULES_REPEATED = 3
_MOST_MATCHES = 10

_ANYTHING = new_var()

Pairs = list[tuple[str, Term]]


@dataclass(eq=False)
class Version:
    """A procedure for one mode. One argument, the switch, is known to be bound."""

    linker: "Linker"
    procedure: Procedure
    modes: str
    switch: int | None = None
    sample: tuple[type, ...] = ()  # the types of the first call's inputs
    retries: dict[tuple[Rule, ...], Link] = field(default_factory=dict)

    @property
    def inputs(self) -> list[int]:
        return [position for position, mode in enumerate(self.modes) if mode == "i"]

    @property
    def hint(self) -> str:
        return f"{self.procedure.name}_{self.modes}".rstrip("_")

    def retry(self, rules: tuple[Rule, ...]) -> Link:
        if rules not in self.retries:
            hint = f"retry_{self.hint}"
            self.retries[rules] = Link(hint, 1, lambda _: _Clauses(self, hint).retry(rules))
        return self.retries[rules]


def compile_procedure(
    linker: "Linker",
    procedure: Procedure,
    modes: str,
    sample: tuple[Term, ...],
    unbound: frozenset[int] = frozenset(),
) -> Function:
    """`sample` holds the first call's inputs; `unbound`, the switches that this call failed."""
    version = Version(linker, procedure, modes, sample=tuple(type(deref(arg)) for arg in sample))
    given = zip(version.inputs, sample, strict=True)
    bound = [p for p, arg in given if p not in unbound and type(deref(arg)) is not Var]
    version.switch = choose_switch(procedure.rules[:MOST_RULES], bound)
    function = _Clauses(version, version.hint).entry(unbound)
    return _behind_barrier(version, function, len(sample)) if procedure.has_barrier else function


def compile_clause(linker: "Linker", procedure: Procedure, modes: str) -> Function:
    """One clause as a function of `(inputs, alternative)`. It returns None if it does not apply."""
    version = Version(linker, procedure, modes)
    function = _Clauses(version, version.hint).alone()
    return _behind_barrier(version, function, 2) if procedure.has_barrier else function


def _behind_barrier(version: Version, function: Function, arity: int) -> Function:
    source = Body(version.linker, version.hint, None).source
    parameters = [source.unique("arg") for _ in range(arity)]
    clauses = source.constant(function, "clauses")
    source.line(f"return cut_barrier({clauses}({', '.join(parameters)}))")
    return source.finish(parameters)


class _Clauses(Body):
    def __init__(self, version: Version, hint: str) -> None:
        procedure = version.procedure
        super().__init__(version.linker, hint, procedure.owner)
        self._version = version
        self._builds_late = len(procedure.rules) <= MOST_RULES and looks_deterministic(
            procedure, version.modes
        )
        self._patterns = {rule: patterns(rule) for rule in procedure.rules}
        for rule in procedure.rules:
            self.matcher.names.update(rule.names)
        self._arguments = {p: self.source.unique(self._argument_name(p)) for p in version.inputs}
        self._parameters = list(self._arguments.values())
        for local, kind in zip(self._parameters, version.sample, strict=False):
            if kind is int or kind is str:
                self.matcher.expected[local] = kind.__name__
        self._loop: Loop | None = None
        self._scope = Scope()
        self._is_compound = False  # whether the switch is known to be one
        self._name: str | None = None  # a local that holds the switch's name
        if version.switch is not None:
            self._scope.bound.add(self._arguments[version.switch])

    def _argument_name(self, position: int) -> str:
        for rule in reversed(self._version.procedure.rules):
            arg = rule.args[position]
            if type(arg) is Var and arg in rule.names:
                return rule.names[arg]
        return f"arg{position + 1}"

    def entry(self, unbound: frozenset[int]) -> Function:
        version, source = self._version, self.source
        if not version.procedure.has_barrier:
            self._loop = Loop(version.procedure, version.modes, self._parameters)
        source.open("while True:")
        if version.switch is None:
            self._rules(tuple(version.procedure.rules))
        else:
            self._switch(version.switch, unbound | {version.switch})
        if not self.loops_back:
            source.unwrap_first_block()
        return source.finish(self._parameters)

    def _switch(self, position: int, unbound: frozenset[int]) -> None:
        version, source, switch = self._version, self.source, self._arguments[position]

        def build(sample: tuple[Term, ...]) -> Function:
            procedure = version.procedure
            return compile_procedure(version.linker, procedure, version.modes, sample, unbound)

        general = source.callee(Link(f"{version.hint}_unbound", len(self._parameters), build))
        compound, atomic, either = (
            tuple(rule for rule in version.procedure.rules if fits(rule, position, kind))
            for kind in (True, False, None)
        )
        repeated = len(compound) + len(atomic) - len(either)
        apart = repeated < len(compound) and repeated <= _MOST_RULES_REPEATED - 1
        if apart:  # so that a compound, the usual case, is found by the first test
            with source.block(f"if type({switch}) is tuple:"):
                self._is_compound = True
                self._rules(compound)
                self._is_compound = False
        with source.block(f"{'if' if apart else 'while'} type({switch}) is Var:"):
            source.line(f"if {switch}.ref is None: return {general}({', '.join(self._parameters)})")
            source.line(f"{switch} = {switch}.ref")
            if apart:
                source.line("continue")
                self.loops_back = True
        self._rules(atomic if apart else either)

    def _has_key(self, switch: str, pattern: Term) -> str:
        if self._is_compound:
            return has_functor(switch, pattern, self._name)
        test = self.matcher.has_key(switch, pattern)
        name = pattern[0] if type(pattern) is tuple else pattern
        return f"{self._name} == {name!r} and {test}" if self._name and type(name) is str else test

    def retry(self, rules: tuple[Rule, ...]) -> Function:
        source = self.source
        choice, mark = source.unique("choice"), source.unique("mark")
        source.line(f"{', '.join(['_', '_', mark, *self._parameters])} = {choice}")
        source.undo(mark)
        self._rules(rules)
        return source.finish([choice])

    def alone(self) -> Function:
        source, (rule,) = self.source, self._version.procedure.rules
        inputs, alternative = source.unique("inputs"), source.unique("alternative")
        if self._parameters:
            source.line(f"{', '.join(self._parameters)}, = {inputs}")
        with self.point(self._scope) as scope:
            pairs = [(local, rule.args[p]) for p, local in self._arguments.items()]
            self._match(self._take_variables(pairs, scope), scope)
            self._finish(rule, scope, Alternative(f"or_else({{}}, {alternative})", alternative))
        source.line("return None")
        return source.finish([inputs, alternative])

    def _choice(self, rules: tuple[Rule, ...], mark: str) -> str:
        retry = self.source.callee(self._version.retry(rules))
        return "[" + ", ".join(["{}", retry, mark, *self._parameters]) + "]"

    def _rules(self, rules: tuple[Rule, ...]) -> None:
        switch, self._name = self._version.switch, None
        if switch is not None:
            local = self._arguments[switch]
            if sum(type(self._patterns[rule][switch]) is tuple for rule in rules) > 2:
                otherwise = "" if self._is_compound else f" if type({local}) is tuple else {local}"
                self._name = self.matcher.assign(f"{local}[0]{otherwise}", "name")
        scope = self._scope
        scope.settled.clear()
        for position, local in self._arguments.items():
            if sum(type(self._patterns[rule][position]) is not Var for rule in rules[:4]) > 1:
                self.matcher.deref(local, scope)
        self._try_in_turn(rules)
        self.source.line("return FAIL")

    def _try_in_turn(self, rules: tuple[Rule, ...]) -> None:
        source, switch, position = self.source, self._version.switch, 0
        for key, neighbours in groupby(rules, lambda rule: principal_key(self._at_switch(rule))):
            with source.block():
                for number, rule in enumerate(neighbours):
                    position += 1
                    pattern, later = self._at_switch(rule), rules[position:]
                    if switch is not None and key is not None and not number:
                        source.open(f"if {self._has_key(self._arguments[switch], pattern)}:")
                    rivals = tuple(r for r in later if may_unify(pattern, self._at_switch(r)))
                    left_choice = self._rule(rule, rivals) and key is None
                    if position == MOST_RULES or (
                        left_choice and len(later) > _MOST_RULES_REPEATED
                    ):
                        break
                else:
                    continue
            choice = self.matcher.assign(self._choice(later, "trail[-1]").format(None), "choice")
            source.line(f"return {choice}[1]({choice})")
            return

    def _at_switch(self, rule: Rule) -> Term:
        switch = self._version.switch
        return _ANYTHING if switch is None else self._patterns[rule][switch]

    def _rule(self, rule: Rule, later: tuple[Rule, ...]) -> bool:
        """Returns whether every call that reaches the rule's end leaves a choice."""
        if later:
            with self.point(self._scope) as scope:
                return self._rule_among_others(rule, later, scope)
        with self.source.block():
            scope = self._scope.fork()
            self._match(self._take_variables(self._open_head(rule, scope), scope), scope)
            self._finish(rule, scope, None)
        return False

    def _open_head(self, rule: Rule, scope: Scope) -> Pairs:
        """Each local with what it must match. A compound at the switch is taken apart."""
        pairs: Pairs = []
        for position, local in self._arguments.items():
            arg = rule.args[position]
            if position != self._version.switch or type(arg) is Var:
                pairs.append((local, arg))
            elif type(arg) is tuple:
                parts = self.matcher.unpack(local, arg, scope.fork())
                pairs[:0] = zip(parts, arg[1:], strict=True)
        return pairs

    @staticmethod
    def _take_variables(pairs: Pairs, scope: Scope) -> Pairs:
        """Name the first occurrences of variables, and return what is left to match."""
        left: Pairs = []
        for local, pattern in pairs:
            if type(pattern) is Var and pattern not in scope.values:
                scope.values[pattern] = local
            else:
                left.append((local, pattern))
        return left

    def _match(self, pairs: Pairs, scope: Scope) -> None:
        if len(pairs) > _MOST_MATCHES or not is_small(("", *[pattern for _, pattern in pairs])):
            values = self.matcher.assign(f"('', {', '.join(local for local, _ in pairs)})")
            self.matcher.unify_generally(values, ("", *[pattern for _, pattern in pairs]), scope)
            return
        # Constants go first, as they are the cheapest way to fail.
        for local, pattern in sorted(pairs, key=lambda pair: type(pair[1]) in (tuple, Var)):
            self.matcher.match(local, pattern, scope)

    def _rule_among_others(self, rule: Rule, later: tuple[Rule, ...], scope: Scope) -> bool:
        pairs = self._open_head(rule, scope)
        unmatched = self._take_variables(pairs, scope)
        if unmatched:  # a test that will fail need not wait for the unifications
            for test in self._necessary(rule, [p for p in pairs if type(p[1]) is Var], scope):
                self.matcher.require(test, scope)
        if rule.guard is not None:
            self._match(unmatched, scope)
            self._finish(rule, scope, None)
            return False
        rivals = self._rivals(rule, pairs, later, binds=bool(unmatched), scope=scope)
        self._match(unmatched, scope)
        tests = 0
        while tests < min(len(rule.body), 4) and isinstance(rule.body[tests], Test):
            tests += 1
        self.prove(rule.body[:tests], scope, {})
        alternative = None
        if rivals:
            point = scope.points[-1]
            point.needs_undo = True
            alternative = Alternative(self._choice(tuple(rivals), f"{point.mark} or trail[-1]"))
            if all(rivals.values()):
                more = " or ".join(" and ".join(needs) for needs in rivals.values())
                alternative = replace(alternative, flag=self.matcher.assign(more, "more"))
        self._finish(replace(rule, body=rule.body[tests:]), scope, alternative)
        return alternative is not None and alternative.flag is None

    def _rivals(
        self, rule: Rule, pairs: Pairs, later: tuple[Rule, ...], binds: bool, scope: Scope
    ) -> dict[Rule, list[str]]:
        """The later rules that may match too, each with the tests that it would have to pass."""
        if len(later) > MOST_RULES:
            return {rival: [] for rival in later}
        switch = self._version.switch
        own_key = rule.args[switch] if switch is not None else None
        parts = [local for local, _ in pairs[: len(own_key) - 1]] if type(own_key) is tuple else []
        own_tests = [] if binds else leading_tests(rule)
        rivals = {}
        for rival in later:
            theirs: Pairs = []
            for position, local in self._arguments.items():
                pattern = self._patterns[rival][position]
                own = self._patterns[rule][position]
                if position != switch or type(own) is Var or type(pattern) is Var:
                    theirs.append((local, pattern))
                elif parts and principal_key(pattern) == principal_key(own):
                    theirs += zip(parts, pattern[1:], strict=True)
            if any(
                contradict(mine, places_of(pairs), other, places_of(theirs))
                for mine in own_tests
                for other in leading_tests(rival)
            ):
                continue
            rivals[rival] = self._necessary(rival, theirs, scope)
        return rivals

    def _necessary(self, rule: Rule, pairs: Pairs, scope: Scope) -> list[str]:
        tests, read = necessary_tests(rule, pairs, self.matcher)
        for local in read:
            self.matcher.deref(local, scope)
        return tests

    def _finish(self, rule: Rule, scope: Scope, alternative: Alternative | None) -> None:
        modes = self._version.modes
        outputs = tuple(arg for arg, mode in zip(rule.args, modes, strict=True) if mode == "o")
        ending = Ending(outputs, None, self._loop, self._builds_late)
        if rule.guard is not None:
            self.prove(rule.guard, scope, {**ending.needed, **variables_of(rule.body)})
            alternative = None
        if alternative is None:
            scope.commit(self._scope)
        self.body(rule.body, scope, replace(ending, alternative=alternative))
