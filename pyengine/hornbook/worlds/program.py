"""Clauses as chains of steps. Each is prepared when first tried, and then kept."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ..model.analysis import Analysis, Traits, analysis_of
from ..model.goals import ARGUMENTS, CONNECTIVES, has_cut
from ..model.rules import CHOOSE
from ..prolog.attributes import mentions_coroutining
from ..prolog.clauses import Clause, Predicate, principal_key
from ..prolog.registry import Builtin
from ..terms.term import NIL, Term, Var, conjunction, deref, indicator, is_compound, operands
from .bags import FindAll
from .calls import Argument, Call, MetaCall
from .constructs import FAIL, Catch, Cut, Either, IfThenElse, Merge, Not
from .primitives import PRIMITIVES
from .search import RETURN, Site, Step
from .sets import COMPARISONS, Worlds
from .templates import Layout
from .terms import unify_in

if TYPE_CHECKING:
    from ..prolog.machine import Machine

_STRUCTURED = {*CONNECTIVES, *ARGUMENTS, (":", 2), ("!", 0)}


class Nature(NamedTuple):
    """What the solver knows of a goal before it runs. Each errs on the safe side."""

    random: bool
    impure: bool
    ends: bool  # has finitely many answers, and finds them all in finite time
    reaches_tables: bool
    constrains: bool = False
    repeats: bool = False  # recurs in several places, and so may come to one call many times
    has_one_answer: bool = False  # at most, in each world; and they come merged already


def _nature(traits: Traits) -> Nature:
    ends = not traits.recursive and not traits.open
    impure = traits.effects or traits.chance
    return Nature(traits.random, impure, ends, traits.uses_tables or traits.open)


class PreparedClause:
    __slots__ = ("body", "fresh", "guards", "passed", "slots", "tests", "unified")

    def __init__(self, program: Program, predicate: Predicate, clause: Clause) -> None:
        layout = Layout(renames=True)
        self.passed: list[tuple[int, int]] = []  # arguments that go straight into slots
        self.tests: list[tuple[int, Hashable, Term]] = []
        others = []
        for position in range(1, predicate.arity + 1):
            argument = deref(clause.head[position])
            if type(argument) is Var and argument not in layout.variables:
                self.passed.append((position, layout.variable(argument)))
            else:
                others.append((position, argument))
                if type(argument) is not Var:
                    self.tests.append((position, principal_key(argument), argument))
        self.unified = [(position, layout.template(argument)) for position, argument in others]
        self.guards = _guards(clause, predicate.arity)
        body = _Body(program, layout, predicate.module)
        body.is_plain = not program.analysis.of_predicate(predicate).random
        if predicate.module is None:
            body.source = (clause, predicate.key)
        self.body = body.chain(clause.body, RETURN)
        self.fresh = list(layout.variables.values())[len(self.passed) :]
        self.slots = layout.slots

    def enter(self, arguments: list[Term], worlds: Worlds) -> tuple[list[Term], Worlds]:
        """The slots of a new activation, and the worlds in which its head unifies."""
        slots = self.slots.copy()
        for position, slot in self.passed:
            slots[slot] = arguments[position]
        for slot in self.fresh:
            slots[slot] = var = Var()
            var.ref = None
        for position, template in self.unified:
            if not (worlds := unify_in(template.build(slots), arguments[position], worlds)):
                break
        return slots, worlds


def _guards(clause: Clause, arity: int) -> list[tuple[str, Term, Term]]:
    """Arguments that a head requires to be equal, then the comparisons that open the body."""
    guards: list[tuple[str, Term, Term]] = []
    arguments: dict[Var, Argument] = {}
    for position in range(1, arity + 1):
        if type(var := deref(clause.head[position])) is Var:
            if var in arguments:
                guards.append(("=", arguments[var], Argument(position)))
            arguments.setdefault(var, Argument(position))
    for goal in operands(clause.body, ","):
        if type(goal) is not tuple or len(goal) != 3 or goal[0] not in COMPARISONS:
            break
        left, right = [arguments.get(x) if type(x) is Var else x for x in map(deref, goal[1:])]
        if not all(type(x) in (Argument, int, float) for x in (left, right)):
            break
        guards.append((goal[0], left, right))
    return guards


class Program:
    """Get one from `program_of`."""

    def __init__(self, machine: Machine, analysis: Analysis) -> None:
        self.machine = machine
        self.analysis = analysis
        self._clauses: dict[Clause, PreparedClause] = {}
        self._lists: dict[Predicate, tuple[int, list[PreparedClause]]] = {}
        self._natures: dict[Predicate, Nature] = {}
        self._forks: dict[Predicate, Nature | None] = {}
        self._calls: dict[tuple[str, int, str | None], Step] = {}

    def clause(self, predicate: Predicate, clause: Clause) -> PreparedClause:
        prepared = self._clauses.get(clause)
        if prepared is None:
            prepared = self._clauses[clause] = PreparedClause(self, predicate, clause)
        return prepared

    def clauses(self, predicate: Predicate) -> list[PreparedClause]:
        version, prepared = self._lists.get(predicate, (-1, []))
        if version != predicate.version:
            prepared = [self.clause(predicate, clause) for clause in predicate.clauses]
            self._lists[predicate] = predicate.version, prepared
        return prepared

    def goal(self, goal: Term, module: Term = None) -> tuple[Step, list[Term]]:
        """The first step of a goal that is called as it stands, and the slots to run it with."""
        module = self.library(module)
        key = indicator(goal)
        step = self._calls.get((*key, module))
        if step is not None:
            return step, [goal]
        layout = Layout(renames=False)
        step = _Body(self, layout, module).chain(goal, RETURN)
        if key not in _STRUCTURED and isinstance(self.machine.lookup(*key, module), Predicate):
            self._calls[(*key, module)] = step
        return step, layout.slots

    def forking_step(self, predicate: Predicate) -> Nature | None:
        """If a predicate can recur by several last calls, the nature of what precedes them."""
        if predicate not in self._forks:
            self._forks[predicate] = None
            nature = self._nature_of(predicate)
            if predicate.module is None and nature.random and not nature.ends:
                before: list[Term] = []
                last = [g for c in predicate.clauses for g in _last_goals(c.body, before)]
                recursions = 0
                for goal in last:
                    if self._is_recursion(goal):
                        recursions += 1
                    else:
                        before.append(goal)
                if recursions > 1 and not nature.repeats:
                    self._forks[predicate] = self.nature_of_goal(conjunction(before), None)
        return self._forks[predicate]

    def _is_recursion(self, goal: Term) -> bool:
        target = self.machine.predicates.get(indicator(goal))
        nature = target and self._nature_of(target)
        return bool(nature and nature.random and not nature.ends)

    def library(self, qualifier: Term) -> str | None:
        is_library = type(qualifier) is str and qualifier in self.machine.libraries.files()
        return qualifier if is_library else None

    def nature_of_goal(self, goal: Term, module: str | None) -> Nature:
        return _nature(self.analysis.of_goal(goal, module))

    def nature_of_call(
        self, goal: Term, target: Predicate | Builtin | None, home: str | None
    ) -> Nature:
        if not isinstance(target, Predicate):
            nature = self.nature_of_goal(goal, home)
            is_simple = isinstance(target, Builtin) and target.style != "generator"
            return nature._replace(ends=False, has_one_answer=is_simple)
        if target.module and target.key in ARGUMENTS:  # what it calls can be seen from here
            return self.nature_of_goal(goal, home)._replace(ends=False)
        return self._nature_of(target)

    def _nature_of(self, predicate: Predicate) -> Nature:
        if predicate not in self._natures:
            self._natures[predicate] = self._find_nature(predicate)
        return self._natures[predicate]

    def _find_nature(self, predicate: Predicate) -> Nature:
        nature = _nature(self.analysis.of_predicate(predicate))
        if not nature.random:
            return nature
        bodies = [
            clause.body for clause in islice(predicate.visible([None] * (predicate.arity + 1)), 2)
        ]
        is_one_choice = len(bodies) == 1 and is_compound(deref(bodies[0]), CHOOSE, 4)
        return nature._replace(
            has_one_answer=is_one_choice,
            constrains=self._constrains(predicate),
            repeats=not nature.ends and not nature.reaches_tables and self._repeats(predicate),
        )

    def _repeats(self, predicate: Predicate) -> bool:
        before: list[Term] = []
        last = [goal for clause in predicate.clauses for goal in _last_goals(clause.body, before)]
        earlier = sum(self._recurs(goal) for goal in operands(conjunction(before), ","))
        return earlier > 0 and earlier + sum(map(self._recurs, last)) > 1

    def _recurs(self, goal: Term) -> bool:
        traits = self.analysis.of_goal(goal)
        return traits.chooses and traits.recursive

    def _constrains(self, predicate: Predicate) -> bool:
        reached = self.analysis.reach_of([predicate]) if self.machine.linker.coroutining else []
        clauses = (clause for callee in reached if callee.not_ground for clause in callee.clauses)
        return any(mentions_coroutining(clause.body) for clause in clauses)


def _last_goals(body: Term, before: list[Term]) -> Iterator[Term]:
    """The goals with which a body can end. All its others are added to `before`."""
    pending = [body]
    while pending:
        goal = deref(pending.pop())
        if indicator(goal) not in CONNECTIVES:
            yield goal
        elif goal[0] in (";", "|"):
            pending += goal[1:]
        else:
            before.append(goal[1])
            pending.append(goal[2])


class _Latest:
    program: Program | None = None


def program_of(machine: Machine) -> Program:
    latest, analysis = machine.state(_Latest), analysis_of(machine)
    if latest.program is None or latest.program.analysis is not analysis:
        latest.program = Program(machine, analysis)
    return latest.program


class _Body:
    """Prepares the goals of one clause, last first, so that each knows the step after it."""

    def __init__(self, program: Program, layout: Layout, module: str | None) -> None:
        self.program = program
        self.layout = layout
        self.module = module
        self.is_plain = False
        self.source: tuple[Clause, tuple[str, int]] | None = None

    def chain(self, body: Term, following: Step) -> Step:
        for goal in reversed(operands(body, ",")):
            step = self._step(goal, following)
            if self.source and step is not following and step is not FAIL and step.site is None:
                step.site = Site(goal, self.source[0].origin, self.source[1])
            following = step
        return following

    def _step(self, goal: Term, following: Step) -> Step:
        template = self.layout.template
        if type(goal) is not tuple and type(goal) is not str:
            return MetaCall(template(("call", goal)), following)
        name, arity = key = indicator(goal)
        if key in CONNECTIVES:
            if has_cut(goal):
                return self._branches(goal, following)
            nature = self.program.nature_of_goal(goal, self.module)
            return Merge(template(goal), self._branches(goal, RETURN), nature, following)
        if key in PRIMITIVES:
            return PRIMITIVES[key](template(goal), following)
        if key == ("!", 0):
            return Cut(following)
        if (name == "call" and arity) or key == (":", 2):
            return MetaCall(template(goal if name == "call" else ("call", goal)), following)
        target = self.program.machine.lookup(name, arity, self.module)
        if not isinstance(target, Predicate) or target.module:
            step = self._control(key, goal, following)
            if step is not None:
                return step
        nature = self.program.nature_of_call(goal, target, self.module)
        call = Call(template(goal), target, self.module, nature, following)
        call.recurs_plainly = self.is_plain and isinstance(target, Predicate) and not nature.ends
        return call

    def _branches(self, goal: Term, following: Step) -> Step:
        tried = []
        while is_compound(goal, ";", 2) or is_compound(goal, "|", 2):
            tried.append(deref(goal[1]))
            goal = deref(goal[2])
        step: Step = FAIL
        for branch in reversed([*tried, goal]):
            if is_compound(branch, "->", 2) or is_compound(branch, "*->", 2):
                condition, then = self.chain(branch[1], RETURN), self.chain(branch[2], following)
                step = IfThenElse(condition, then, step, is_soft=branch[0] == "*->")
            else:
                first = self.chain(branch, following)
                step = first if step is FAIL else Either(first, step)
        return step

    def _control(self, key: tuple[str, int], goal: Term, following: Step) -> Step | None:
        """The step for a builtin or library predicate that takes a goal, if the solver runs it."""
        template = self.layout.template
        match key:
            case ("true" | "otherwise", 0):
                return following
            case ("fail" | "false", 0):
                return FAIL
            case ("\\+" | "not" | "tnot", 1):
                nature = self.program.nature_of_goal(goal[1], self.module)
                return Not(template(goal[1]), self.chain(goal[1], RETURN), nature, following)
            case ("once", 1):
                return self.chain(("->", goal[1], "true"), following)
            case ("ignore", 1):
                return self.chain((";", ("->", goal[1], "true"), "true"), following)
            case ("forall", 2):
                return self.chain(("\\+", (",", goal[1], ("\\+", goal[2]))), following)
            case ("findall", 3 | 4) | ("$findall_united", 3):
                terms = template(("findall", goal[1], *(*goal[3:], NIL)[:2]))
                return FindAll(terms, self.chain(goal[2], RETURN), following, key[0] != "findall")
            case ("running_summary", 3) if self.module == "aggregate":
                return self.chain(("listed_summary", *goal[1:]), following)
            case ("catch", 3):
                body, recovery = self.chain(goal[1], RETURN), self.chain(goal[3], RETURN)
                nature = self.program.nature_of_goal(goal[1], self.module)
                return Catch(body, template(goal[2]), recovery, nature, following)
        return None
