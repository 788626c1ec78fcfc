"""Clauses as chains of steps. Each is prepared when first tried, and then kept."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..model.analysis import Analysis, Traits, analysis_of
from ..model.rules import CHOOSE
from ..model.visited import without_visited_list
from ..prolog.attributes import mentions_coroutining
from ..prolog.bodies import has_cut
from ..prolog.clauses import Clause, Predicate
from ..prolog.core import CONTROL_CONSTRUCTS
from ..prolog.registry import Builtin
from ..terms.term import NIL, Term, conjunction, deref, indicator, is_compound, new_var, operands
from .bags import WHOLE, FindAll, summary_taken
from .calls import MetaCall
from .constructs import FAIL, Catch, Cut, Either, IfThenElse, Not
from .machine import WorldsMachine
from .nature import DUPLICATES, ORDER, SET, Nature, Site
from .primitives import PRIMITIVES
from .procedures import Loop, PreparedClause, Procedure
from .search import RETURN, Step
from .strategy import Strategy
from .templates import Layout


def _nature(traits: Traits) -> Nature:
    ends = not traits.recursive and not traits.open
    tables = traits.uses_tables or traits.open
    return Nature(
        traits.random, traits.impure, ends, tables, traits.switches, traits.counts, traits.chooses
    )


class Program:
    """Get one from `program_of`."""

    def __init__(self, machine: WorldsMachine, analysis: Analysis, strategy: Strategy) -> None:
        self.machine = machine
        self.analysis = analysis
        self.strategy = strategy
        self._procedures: dict[Predicate, Procedure] = {}
        self._twins: dict[Predicate, Predicate | None] = {}
        self._originals: dict[Predicate, Predicate] = {}
        self._natures: dict[Predicate, Nature] = {}
        self._calls: dict[tuple[str, int, str | None], Step] = {}

    def procedure(self, predicate: Predicate) -> Procedure:
        if predicate not in self._procedures:
            loop = None if predicate in self._originals else self._loop(predicate)
            self._procedures[predicate] = Procedure(predicate, self._prepare, loop)
        return self._procedures[predicate]

    def twin(self, predicate: Predicate) -> Predicate | None:
        if predicate not in self._twins:
            twin = None if predicate.module else without_visited_list(self.machine, predicate)
            self._twins[predicate] = twin
            if twin:
                self._originals[twin] = predicate
        return self._twins[predicate]

    def _prepare(self, predicate: Predicate, clause: Clause) -> PreparedClause:
        def chain(layout: Layout) -> Step:
            body = _Body(self, layout, predicate.module)
            body.is_plain = not self._nature_of(self._originals.get(predicate, predicate)).random
            body.twin = predicate if predicate in self._originals else None
            if predicate.module is None:
                body.source = (clause, predicate.key)
            return body.chain(clause.body, RETURN)

        return PreparedClause(clause, predicate.arity, chain)

    def goal(self, goal: Term, module: Term = None) -> tuple[Step, list[Term]]:
        """The first step of a goal that is called as it stands, and the slots to run it with."""
        module = self.library(module)
        key = indicator(goal)
        step = self._calls.get((*key, module))
        if step is not None:
            return step, [goal]
        layout = Layout(renames=False)
        step = _Body(self, layout, module).chain(goal, RETURN)
        target = self.machine.lookup(*key, module)
        if isinstance(target, Predicate) and not self._takes_goals(target):
            self._calls[(*key, module)] = step
        return step, layout.slots

    def _takes_goals(self, predicate: Predicate) -> bool:
        declaration = predicate.module and self.machine.declaration(predicate.key, predicate.module)
        return bool(declaration and declaration.takes_goals)

    def _loop(self, predicate: Predicate) -> Loop | None:
        nature = self._nature_of(predicate)
        if predicate.module is not None or not nature.random or nature.ends:
            return None
        before: list[Term] = []
        last = [goal for clause in predicate.clauses for goal in _last_goals(clause.body, before)]
        others = [goal for goal in last if not self._is_recursion(goal)]
        if len(last) == len(others):
            return None
        first = conjunction(before + others)
        if nature.repeats and predicate in self.analysis.reach(first):
            return None
        step = self.nature_of_goal(first, None)
        step = step._replace(switches=nature.switches)
        return Loop(step, len(last) - len(others) > 1)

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
        if self._takes_goals(target):  # what it calls can be seen from here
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
        if indicator(goal) not in CONTROL_CONSTRUCTS:
            yield goal
        elif goal[0] in (";", "|"):
            pending += goal[1:]
        else:
            before.append(goal[1])
            pending.append(goal[2])


def program_of(machine: WorldsMachine, strategy: Strategy) -> Program:
    programs, analysis = machine.programs, analysis_of(machine)
    if strategy not in programs or programs[strategy].analysis is not analysis:
        programs[strategy] = Program(machine, analysis, strategy)
    return programs[strategy]  # type: ignore[no-any-return]


class _Body:
    """Prepares the goals of one clause, last first, so that each knows the step after it."""

    def __init__(self, program: Program, layout: Layout, module: str | None) -> None:
        self.program = program
        self.layout = layout
        self.module = module
        self.is_plain = False
        self.twin: Predicate | None = None  # if the clause is of one, which then calls itself
        self.source: tuple[Clause, tuple[str, int]] | None = None

    def chain(self, body: Term, following: Step) -> Step:
        goals = operands(body, ",")
        for position, goal in reversed(list(enumerate(goals))):
            summary, own = WHOLE, self.program.machine.predicates
            if self.source and is_compound(goal, "findall", 3):
                clause = (":-", self.source[0].head, self.source[0].body)
                summary = summary_taken(goal, goals[position + 1 :], clause, own)
            if summary == WHOLE:
                step = self._step(goal, following)
            else:
                step = self._findall(
                    goal, following, SET if summary == "set" else DUPLICATES, summary
                )
            if self.source and step is not following and step is not FAIL and step.site is None:
                step.site = Site(goal, self.source[0].origin, self.source[1])
            following = step
        return following

    def _step(self, goal: Term, following: Step) -> Step:
        template = self.layout.template
        if type(goal) is not tuple and type(goal) is not str:
            return MetaCall(template(("call", goal)), following)
        name, arity = key = indicator(goal)
        if key in CONTROL_CONSTRUCTS:
            if has_cut(goal):
                return self._branches(goal, following)
            nature = self.program.nature_of_goal(goal, self.module)
            branches = self._branches(goal, RETURN)
            return self.program.strategy.merge(template(goal), branches, nature, following)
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
        callee = self.program.procedure(target) if isinstance(target, Predicate) else target
        call = self.program.strategy.call(template(goal), callee, self.module, nature, following)
        call.recurs_plainly = self.is_plain and isinstance(target, Predicate) and not nature.ends
        if isinstance(target, Predicate) and (twin := self.program.twin(target)):
            callee, nature = self.program.procedure(twin), nature._replace(reaches_tables=True)
            call.twin = self.program.strategy.call(call.goal, callee, None, nature, following)
            if twin is self.twin:
                return call.twin
            call.twin.needs_whole_table = True
        return call

    def _findall(self, goal: Term, following: Step, kept: int, summary: Term = WHOLE) -> Step:
        terms = self.layout.template(("findall", goal[1], *(*goal[3:], NIL)[:2], summary))
        return FindAll(terms, self.chain(goal[2], RETURN), following, kept)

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
            case ("$trace", 2):
                return self.chain(("call", goal[1]), following)
            case ("once", 1):
                return self.chain(("->", goal[1], "true"), following)
            case ("ignore", 1):
                return self.chain((";", ("->", goal[1], "true"), "true"), following)
            case ("forall", 2):
                return self.chain(("\\+", (",", goal[1], ("\\+", goal[2]))), following)
            case ("findall", 3 | 4) | ("$findall_united", 3):
                return self._findall(goal, following, DUPLICATES if key[0] == "findall" else ORDER)
            case ("running_summary", 3) if self.module == "aggregate":
                _, summary, searched, result = goal
                each, values = new_var(), new_var()
                last = self.chain(("summary", summary, values, result), following)
                gather = self._findall(
                    ("findall", each, searched, values), last, DUPLICATES, summary
                )
                return self.chain(("template", summary, each), gather)
            case ("catch", 3):
                body, recovery = self.chain(goal[1], RETURN), self.chain(goal[3], RETURN)
                nature = self.program.nature_of_goal(goal[1], self.module)
                return Catch(body, template(goal[2]), recovery, nature, following)
        return None
