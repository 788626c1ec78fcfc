"""Finds the function for a predicate in a mode, and forgets it when the predicate changes."""

from collections.abc import Callable, Iterable
from functools import partial

from ...terms.errors import existence_error
from ...terms.place import Origin
from ...terms.term import Term, conjunction, indicator, new_var, operands
from ...terms.unify import this_thread
from ..catalogue import predicates_with
from ..clauses import Clause, FullClause, Predicate
from ..database import Key
from ..definitions import Definitions
from ..modes import Effect
from ..registry import Builtin
from ..results import Result
from .code.runtime import SOURCE, new_runtime
from .cuts import make_procedure
from .dispatch import MOST_CLAUSES, compile_dispatch
from .goals import Call, Name, Procedure, Rule, last_calls
from .links import Function, Link
from .lowering.procedure import MOST_RULES
from .metacall import MetaCalls
from .normalise import Normaliser
from .openings import looks_deterministic
from .scan import compile_scan
from .unfolding import Expand, Unfolding
from .units import continuation, link_to, procedure_function
from .wrappers import spreading, tabled, waking

_MOST_FACTS_COMPILED = 2
_MOST_PREDICATES_SEARCHED = 100


def _recurs_into(clause: Clause, position: int) -> bool:
    """Whether a clause builds this argument around what a last call to itself leaves there."""
    last = operands(clause.body, ",")[-1]
    return type(clause.head[position]) is tuple and indicator(last) == indicator(clause.head)


class Linker:
    continuation = staticmethod(continuation)
    link_to = staticmethod(link_to)

    def __init__(self, machine: Definitions, call_tabled: Function) -> None:
        self.runtime = new_runtime()
        self._call_tabled = call_tabled
        self.machine = machine
        self.coroutining = False  # whether the program is known to use constraints
        self.wakes = False  # whether code checks for woken goals, as it must if it might
        self.era = 0  # moves when all code is discarded
        self._links: dict[Key, dict[tuple[str | None, str], Link]] = {}
        self._procedures: dict[Key, dict[Predicate, Procedure]] = {}
        self._spreaders: dict[Link, Function] = {}
        self._inlined: set[Key] = set()
        self._unfolding = Unfolding(machine, self.normaliser, self._inlined.add)
        self.meta = MetaCalls(self)

    def use_this_thread(self) -> None:
        self.runtime["trail"] = this_thread.trail

    def forget(self, key: Key) -> None:
        if key in self._inlined:
            self.forget_all()
        self._procedures.pop(key, None)
        for link in self._links.get(key, {}).values():
            link.reset()

    def forget_all(self) -> None:
        self.era += 1
        self._inlined.clear()
        self._procedures.clear()
        self._unfolding.clear()
        self.meta.clear()
        for predicate in self.machine.all_predicates():
            if predicate.not_ground:
                for clause in predicate.clauses:
                    if isinstance(clause, FullClause):
                        clause.code = None
        for key in list(self._links):
            self.forget(key)

    def enable_coroutining(self) -> None:
        if not self.coroutining:
            self.coroutining = True
            self.enable_waking()

    def enable_waking(self) -> None:
        self.wakes = True
        self.forget_all()

    def stop_unfolding(self) -> None:
        """A clause that redefines a predicate must not go on with a copy of the old one."""
        if self._unfolding.is_on:
            self._unfolding.is_on = False
            self.forget_all()

    def notice(self, keys: Iterable[object]) -> None:
        """Turn waking on if one of these is a constraint, and not the program's own predicate."""
        own = self.machine.predicates
        if any(key in predicates_with(Effect.CONSTRAINS) and key not in own for key in keys):
            self.enable_coroutining()

    def _lookup(self, name: str, arity: int, module: str | None) -> Predicate | Builtin | None:
        if not self.machine.may_be_builtin((name, arity)):
            return None  # left to the first call, which may load a library
        found = self.machine.lookup(name, arity, module)
        if isinstance(found, Builtin):
            self._inlined.add((name, arity))
        return found

    def normaliser(
        self,
        predicate: Predicate | None = None,
        origin: Origin | None = None,
        expand: Expand | None = None,
    ) -> Normaliser:
        module, key = (predicate.module, predicate.key) if predicate else (None, None)
        expand = expand or self._unfolding.expander((predicate,))
        return Normaliser(self._lookup, expand, self.wakes, module, origin, key)

    def specialised(self, call: Call) -> Call:
        return self._unfolding.specialised(call)

    def columns(self, call: Call) -> list[type | None] | None:
        return None if self.wakes else self._unfolding.columns(call)

    def closure_finder(self, modes: str) -> Callable[[Term], Function]:
        return self.meta.finder(modes)

    def call(self, goal: Term) -> Result:
        return self.meta.call(goal)

    def _rule(self, predicate: Predicate, clause: Clause) -> Rule:
        return self.normaliser(predicate, clause.origin).rule(clause.head, clause.body)

    def _procedure(self, predicate: Predicate) -> Procedure | None:
        """None for a predicate that is held as data."""
        many_facts = not predicate.not_ground and predicate.count > _MOST_FACTS_COMPILED
        if predicate.dynamic or predicate.count > MOST_RULES or many_facts:
            return None
        procedures = self._procedures.setdefault(predicate.key, {})
        if predicate not in procedures:
            rules = [self._rule(predicate, clause) for clause in predicate.clauses]
            owner = Name(predicate.module, *predicate.key)
            procedures[predicate] = make_procedure(predicate.name, rules, owner)
        return procedures[predicate]

    def _predicate(self, name: Name) -> Predicate | None:
        found = self.machine.lookup(name.name, name.arity, name.module)
        return found if isinstance(found, Predicate) else None

    def _direct(self, target: object) -> Procedure | None:
        """The procedure whose code a call runs, with no table or scan in between."""
        if isinstance(target, Name):
            predicate = self._predicate(target)
            return self._procedure(predicate) if predicate and not predicate.tabled else None
        return target if isinstance(target, Procedure) else None

    def is_same(self, target: object, procedure: object) -> bool:
        return self._direct(target) is procedure

    def may_recur(self, owner: Name | None, target: Name | Procedure) -> bool:
        """Whether last calls may lead from the target back to the owner."""
        if isinstance(target, Procedure):
            # A part of its caller cannot: the call that closes the cycle is by name.
            return target.stands_for is not None and self.may_recur(owner, target.stands_for)
        if owner is None:
            return True
        seen, pending = {target}, [target]
        while pending:
            name = pending.pop()
            if name[1:] == owner[1:] or len(seen) > _MOST_PREDICATES_SEARCHED:
                return True
            procedure = self._direct(name)
            for rule in procedure.rules if procedure else ():
                fresh = [callee for callee in last_calls(rule.body) if callee not in seen]
                seen.update(fresh)
                pending += fresh
        return False

    def best_modes(self, target: Name | Procedure, modes: str) -> str:
        """Turn into inputs the outputs that would cost more than a variable does.

        An output that a recursion builds on the way out is built again for each solution, which
        makes `append(X, Y, List)` quadratic.
        """
        if "o" not in modes:
            return modes
        procedure = self._direct(target)
        if procedure is None:
            predicate = self._predicate(target) if isinstance(target, Name) else None
            if predicate is None or predicate.tabled or not predicate.not_ground:
                return modes
            is_known = not predicate.dynamic and predicate.count <= MOST_CLAUSES
            rules = [c for c in predicate.clauses if type(c.body) is tuple] if is_known else []
            return "".join(
                "i"
                if mode == "o" and (not is_known or any(_recurs_into(c, p) for c in rules))
                else mode
                for p, mode in enumerate(modes, 1)
            )
        if len(procedure.rules) > MOST_RULES or looks_deterministic(procedure, modes):
            return modes
        owner = procedure.owner
        recursive = [
            rule
            for rule in procedure.rules
            if owner and any(self.may_recur(owner, callee) for callee in last_calls(rule.body))
        ]
        return "".join(
            "i" if mode == "o" and any(type(r.args[p]) is tuple for r in recursive) else mode
            for p, mode in enumerate(modes)
        )

    def link(self, target: Name | Procedure, modes: str) -> Link:
        hint, arity = f"{target.name}_{modes}".rstrip("_"), modes.count("i")
        if isinstance(target, Procedure):
            if modes not in target.links:
                target.links[modes] = Link(
                    hint, arity, partial(procedure_function, self, target, modes)
                )
            return target.links[modes]  # type: ignore[no-any-return]
        links = self._links.setdefault((target.name, target.arity), {})
        if (target.module, modes) not in links:
            links[target.module, modes] = Link(hint, arity, partial(self._compile, target, modes))
        return links[target.module, modes]

    def _compile(self, name: Name, modes: str, link: Link, sample: tuple[Term, ...]) -> Function:
        if name.module is None:
            self.notice([name[1:]])
        found = self.machine.lookup(name.name, name.arity, name.module)
        if found is None:
            if self.machine.flags.get("unknown") != "fail":
                raise existence_error("procedure", ("/", name.name, name.arity))
            found = Predicate(name.name, name.arity)
        if isinstance(found, Builtin) or (found.tabled and not _suits_table(found, modes)):
            return procedure_function(self, self._adapter(name, found), modes, link)
        if found.tabled:
            clauses = Link(link.hint, len(sample), partial(self._untabled, found, modes))
            return waking(self, tabled(self, self._call_tabled, found, modes, clauses), modes)
        return self._untabled(found, modes, link, sample)

    def _untabled(
        self, predicate: Predicate, modes: str, link: Link, sample: tuple[Term, ...]
    ) -> Function:
        if procedure := self._procedure(predicate):
            return procedure_function(self, procedure, modes, link)
        if not predicate.dynamic and predicate.not_ground and predicate.count <= MOST_CLAUSES:
            return compile_dispatch(self, predicate, modes, sample)
        return compile_scan(self, predicate, modes, sample)

    def part_of(self, predicate: Predicate, clauses: list[Clause]) -> Procedure:
        return make_procedure(predicate.name, [self._rule(predicate, c) for c in clauses])

    def _adapter(self, name: Name, found: Predicate | Builtin) -> Procedure:
        """A rule that only calls the predicate, with a table's outputs in fresh variables."""
        args = [new_var() for _ in range(name.arity)]
        passed = list(args)
        after: list[Term] = []
        if isinstance(found, Predicate):
            for position, arg in enumerate(args):
                if position + 1 in found.table_modes:
                    passed[position] = new_var()
                    after.append(("=", passed[position], arg))
            after.append(("=", new_var(), ("", *passed)))
        goal = (":", name.module or "user", (name.name, *passed) if args else name.name)
        rule = self.normaliser().rule(("", *args), conjunction([goal, *after]))
        return make_procedure(name.name, [rule])

    def with_packed_inputs(self, predicate: Predicate, modes: str) -> Function:
        """The predicate's function, taking its inputs as the arguments of one compound."""
        link = self.link(Name(predicate.module, *predicate.key), modes)
        if link not in self._spreaders:
            self._spreaders[link] = spreading(self, link, modes.count("i"))
        return self._spreaders[link]

    def listing(self, key: Key) -> str:
        """The Python for the calls that a predicate has had so far, compiled for them."""
        links = list(self._links.get(key, {}).values())
        links += [link for copy in self._unfolding.copies_of(key) for link in copy.links.values()]
        functions = [(link.compiled or link.load)() for link in links if link.function]
        return "\n\n".join(function.__globals__[SOURCE] for function in functions)


def _suits_table(predicate: Predicate, modes: str) -> bool:
    """A table needs every argument, ignored or not, and its moded ones as outputs."""
    return "_" not in modes and all(
        modes[position - 1] == "o" for position in predicate.table_modes
    )
