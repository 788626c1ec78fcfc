"""The authority on what a model means: run an ordinary query in every world, and add up.

This is a second, naive implementation that shares only the reader with the engine. A world is
fixed one variable at a time, as the query asks for them. Terms are tuples, and are small.
"""

import operator
from collections import defaultdict
from itertools import count

from hornbook.terms.operators import Operators
from hornbook.terms.reader import read_term
from hornbook.terms.term import CONS, NIL, Var, make_list, operands

UNDEFINED = "$undefined"  # the result in a world where the query meets an undefined atom

_FUNCTIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "mod": operator.mod,
    "max": max,
    "min": min,
}
_COMPARISONS = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}
_LIBRARY = """
member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).
length([], 0).
length([_|Xs], N) :- length(Xs, M), N is M + 1.
sum_list([], 0).
sum_list([X|Xs], S) :- sum_list(Xs, R), S is R + X.
once(G) :- G, !.
forall(C, A) :- \\+ (C, \\+ A).
X \\= Y :- \\+ X = Y.
dif(X, Y) :- when(ground(X - Y), X \\== Y).
"""


class TooLong(Exception):
    pass


class _Unfixed(Exception):
    """A variable's name and the probabilities of its outcomes."""


class _Undefined(Exception):
    pass


class _Loop(Exception):
    pass


class _Ball(Exception):
    pass


def _read(text):
    return read_term(text, Operators()).term


def _walk(term, bindings):
    while type(term) is Var and term in bindings:
        term = bindings[term]
    return term


def _resolved(term, bindings):
    term = _walk(term, bindings)
    return tuple([_resolved(part, bindings) for part in term]) if type(term) is tuple else term


def _renamed(term, names):
    if type(term) is Var:
        return names.setdefault(term, Var())
    return tuple([_renamed(part, names) for part in term]) if type(term) is tuple else term


def _unified(a, b, bindings):
    a, b = _walk(a, bindings), _walk(b, bindings)
    if a is b:
        return bindings
    if type(a) is Var or type(b) is Var:
        return {**bindings, a: b} if type(a) is Var else {**bindings, b: a}
    if type(a) is not tuple or type(b) is not tuple or len(a) != len(b):
        return bindings if type(a) is type(b) and a == b else None
    for x, y in zip(a, b, strict=True):
        if (bindings := _unified(x, y, bindings)) is None:
            break
    return bindings


def _value(term):
    return _FUNCTIONS[term[0]](*map(_value, term[1:])) if type(term) is tuple else term


def _key_variables(term):
    """A clause's variables, less those that only a negation or a findall sees."""
    if type(term) is not tuple:
        return [term] if type(term) is Var else []
    parts = {"\\+": (), "forall": (), "findall": term[3:]}.get(term[0], term[1:])
    return [var for part in parts for var in _key_variables(part)]


def plain(term):
    """Lists as Python tuples, compounds as (name, arguments...), and variables as "_"."""
    if type(term) is tuple and term[0] == CONS:
        return (plain(term[1]), *plain(term[2]))
    if type(term) is tuple:
        return (term[0], *map(plain, term[1:]))
    return "_" if type(term) is Var else () if term == NIL else term


def _indicator(goal):
    return (goal[0], len(goal) - 1) if type(goal) is tuple else (goal, 0)


class Enumeration:
    """A model with one clause a line. `cyclic` names the predicates that are solved bottom up,
    and `guarded` those that are only where a call to one meets itself.

    Bindings also hold what backtracking undoes: waiting goals, readings of switches, and callers.
    """

    def __init__(self, text, cyclic=(), most_steps=10**8, guarded=()):
        self.cyclic = set(cyclic)
        self.guarded = set(guarded)
        self.switches = {}
        self.steps_left = most_steps
        self.clauses = defaultdict(list)
        for number, line in enumerate((text + _LIBRARY).splitlines()):
            if line.startswith(":- set_sw("):
                _, switch, shares = plain(_read(line)[1])
                self.switches[switch] = shares
            elif line.strip() and not line.strip().startswith((":-", "%")):
                self._add(number, _read(line))

    def _add(self, number, clause):
        head, body = clause[1:] if _indicator(clause) == (":-", 2) else (clause, "true")
        if _indicator(head) not in ((";", 2), (":", 2)):
            self.clauses[_indicator(head)].append((head, body))
            return
        heads, shares = zip(*[part[1:] for part in operands(head, ";")], strict=True)
        drawn = None
        if _indicator(shares[0]) in (("discrete", 2), ("uniform", 2)):
            kind, drawn, listed = shares[0]
            items = plain(listed)
            pairs = [(":", x, 1 / len(items)) for x in items] if kind == "uniform" else items
            shares = [share for _, _, share in pairs]
            branches = [(heads[0], ("=", drawn, value)) for _, value, _ in pairs]
        else:
            branches = [(one, "true") for one in heads]
        key = ("key", *[var for var in dict.fromkeys(_key_variables(clause)) if var is not drawn])
        for index, (one, then) in enumerate(branches):
            choice = ("$choice", number, key, ("shares", *shares), index)
            self.clauses[_indicator(one)].append((one, (",", body, (",", choice, then))))

    def worlds(self, result_of):
        """(choices, probability, result) for each set of worlds that `result_of()` tells apart."""
        found = []
        pending = [({}, 1.0)]
        while pending:
            self.world, probability = pending.pop()
            self.model = self.undefined = None
            self.stored = []
            self.negations = 0  # how many enclose the goal in hand
            try:
                found.append((self.world, probability, result_of()))
            except _Undefined:
                found.append((self.world, probability, UNDEFINED))
            except _Unfixed as unfixed:
                name, shares = unfixed.args
                for outcome, share in enumerate([*shares, 1 - sum(shares)]):
                    if share > 1e-12:
                        pending.append(({**self.world, name: outcome}, probability * share))
        return found

    def distribution(self, goal, template="true", evidence="true"):
        """The probability of each tuple of all the answers, given the evidence."""
        _, goal, template = _read(f"({goal}) - ({template})")
        evidence = _read(evidence)

        def answers():
            self.stored = []
            if next(self._call(evidence, {}), None) is None:
                return None
            self.stored = []
            return tuple([plain(_resolved(template, found)) for found in self._call(goal, {})])

        totals = defaultdict(float)
        for _, probability, result in self.worlds(answers):
            if result is not None:
                totals[result] += probability
        return {result: share / sum(totals.values()) for result, share in totals.items()}

    def probability(self, goal, evidence="true"):
        """None if the evidence is impossible; UNDEFINED if some world has no two-valued answer."""
        shares = self.distribution(f"once(({goal}))", evidence=evidence)
        return UNDEFINED if UNDEFINED in shares else shares.get(("true",), 0.0) if shares else None

    def _call(self, goal, bindings):
        return self._solve(goal, bindings, [False])

    def _solve(self, goal, bindings, cut):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLong
        goal = _walk(goal, bindings)
        name, arity = key = _indicator(goal)
        if key == (",", 2):
            for found in self._solve(goal[1], bindings, cut):
                yield from self._solve(goal[2], found, cut)
                if cut[0]:
                    return
        elif key == (";", 2) and _indicator(goal[1])[0] in ("->", "*->"):
            yield from self._branch(*goal[1], goal[2], bindings, cut)
        elif key == (";", 2):
            yield from self._solve(goal[1], bindings, cut)
            if not cut[0]:
                yield from self._solve(goal[2], bindings, cut)
        elif key in (("->", 2), ("*->", 2)):
            yield from self._branch(*goal, "fail", bindings, cut)
        elif key == ("!", 0):
            yield bindings
            cut[0] = True
        elif key == ("catch", 3):
            yield from self._catch(*goal[1:], bindings)
        elif name in self.cyclic:
            yield from self._look_up(goal, bindings)
        elif name in self.guarded:
            yield from self._guard(goal, bindings)
        elif key == ("when", 2):
            waiting = (*bindings.get("waiting", ()), goal[1:])
            yield from self._woken({**bindings, "waiting": waiting})
        elif key == ("msw", 2):
            yield from self._read_switch(_resolved(goal[1], bindings), goal[2], bindings)
        elif key == ("stored", 1):
            for value in list(self.stored):
                yield from self._call(("=", goal[1], value), bindings)
        elif key in self.clauses:
            yield from self._resolve(goal, bindings)
        else:
            arguments = [_resolved(part, bindings) for part in goal[1:]] if arity else []
            found = self._builtin(name, arguments, bindings)
            if found is not None:
                yield from self._woken(found)

    def _woken(self, bindings):
        waiting = bindings.get("waiting", ())
        for at, (condition, goal) in enumerate(waiting):
            if not _key_variables(_resolved(condition, bindings)):
                return self._call(goal, {**bindings, "waiting": waiting[:at] + waiting[at + 1 :]})
        return [bindings]

    def _read_switch(self, switch, value, bindings):
        variable = ("msw", switch, count := bindings.get(("read", switch), 0) + 1)
        if variable not in self.world:
            raise _Unfixed(variable, self.switches[switch])
        return self._call(("=", value, self.world[variable]), {**bindings, ("read", switch): count})

    def _guard(self, goal, bindings):
        """Prolog's answers, unless it would loop."""
        callers, call = bindings.get("callers", ()), plain(_resolved(goal, bindings))
        if call in callers:
            raise _Loop
        try:
            inside = {**bindings, "callers": (*callers, call)}
            return [{**found, "callers": callers} for found in self._resolve(goal, inside)]
        except _Loop:
            if callers:
                raise
        self.cyclic = self.guarded
        try:
            return list(self._look_up(goal, bindings))
        finally:
            self.cyclic = set()

    def _branch(self, arrow, condition, then, otherwise, bindings, cut):
        held = False
        for found in self._call(condition, bindings):
            held = True
            yield from self._solve(then, found, cut)
            if arrow == "->" or cut[0]:
                return
        if not held:
            yield from self._solve(otherwise, bindings, cut)

    def _catch(self, goal, catcher, recovery, bindings):
        try:
            yield from self._call(goal, bindings)
        except _Ball as ball:
            if (found := _unified(catcher, ball.args[0], bindings)) is None:
                raise
            yield from self._call(recovery, found)

    def _resolve(self, goal, bindings):
        cut = [False]
        for clause in self.clauses[_indicator(goal)]:
            head, body = _renamed(clause, {})
            if (found := _unified(head, goal, bindings)) is not None:
                for woken in self._woken(found):
                    yield from self._solve(body, woken, cut)
            if cut[0]:
                return

    def _builtin(self, name, arguments, bindings):
        if name in _COMPARISONS:
            return bindings if _COMPARISONS[name](*map(_value, arguments)) else None
        match name, arguments:
            case "true", []:
                return bindings
            case "fail", []:
                return None
            case "=", [a, b]:
                return _unified(a, b, bindings)
            case "==" | "\\==", [a, b]:
                return bindings if (_unified(a, b, {}) == {}) == (name == "==") else None
            case "is", [result, expression]:
                return _unified(result, _value(expression), bindings)
            case "\\+", [goal]:
                return None if self._holds_under_negation(goal, bindings) else bindings
            case "findall", [template, goal, result]:
                items = [_resolved(template, found) for found in self._call(goal, bindings)]
                return _unified(result, make_list(items), bindings)
            case "assertz", [("stored", value)]:
                self.stored.append(value)
                return bindings
            case "retractall", [("stored", value)]:
                self.stored = [other for other in self.stored if other != value]
                return bindings
            case "throw", [ball]:
                raise _Ball(ball)
            case "$choice", [number, key, shares, index]:
                variable = (number, repr(plain(key)))
                if variable not in self.world:
                    raise _Unfixed(variable, [_value(share) for share in shares[1:]])
                return bindings if self.world[variable] == index else None
        raise NotImplementedError(f"{name}/{len(arguments)}")

    def _holds_under_negation(self, goal, bindings):
        building = self.model is not None and self.undefined is None
        if building:
            self.model, self.assumed = self.assumed, self.model
            self.negations += 1
        holds = next(self._call(goal, bindings), None) is not None
        if building:
            self.negations -= 1
            self.model, self.assumed = self.assumed, self.model
        return holds

    def _look_up(self, goal, bindings):
        if self.model is None:
            self._find_well_founded_model()
        self.negated |= self.negations > 0
        if self.undefined:
            raise _Undefined
        for atom in list(self.model):
            if (found := _unified(goal, atom, bindings)) is not None:
                yield found

    def _find_well_founded_model(self):
        models = [{}]
        self.negated = False
        for phase in count(1):
            models.append(self._least_model(assumed=models[-1]))
            if not self.negated:
                models.append(models[-1])
                break
            if phase % 2 == 0 and models[-1] == models[-3]:
                break
        self.undefined = models[-2].keys() - models[-1].keys()

    def _least_model(self, assumed):
        self.model, self.assumed = {}, assumed
        size = -1
        while size != len(self.model):
            size = len(self.model)
            for name, arity in [key for key in self.clauses if key[0] in self.cyclic]:
                goal = (name, *[Var() for _ in range(arity)]) if arity else name
                for found in list(self._resolve(goal, {})):
                    self.model[_resolved(goal, found)] = None
        return self.model
