"""A Prolog interpreter too simple to be wrong. It shares only the reader with the engine.

Bindings are a dict that is copied, never changed, so there is nothing to undo.
"""

from hornbook.terms.reader import Reader, read_term
from hornbook.terms.term import Var, make_list, new_var

MEMBER = "member(X, [X|_]). member(X, [_|T]) :- member(X, T)."
DIF = "dif"  # the key under which bindings list the pairs that must stay apart
STEPS = 500
DEPTH = 25


class Unsuitable(Exception):
    """The query runs too long or makes a cyclic term."""


class Ball(Exception):
    pass


class Cut:
    """One for each call that a cut is local to."""

    reached = False


def walk(term, bindings):
    while isinstance(term, Var) and term in bindings:
        term = bindings[term]
    return term


def substitute(term, bindings, fresh=None):
    """The term with its bindings filled in; with `fresh`, also with new variables."""
    term = walk(term, bindings)
    if isinstance(term, tuple):
        return (term[0], *[substitute(part, bindings, fresh) for part in term[1:]])
    return fresh.setdefault(term, new_var()) if fresh is not None and type(term) is Var else term


def occurs(var, term, bindings):
    term = walk(term, bindings)
    return term is var or (type(term) is tuple and any(occurs(var, t, bindings) for t in term[1:]))


def identical(left, right, bindings):
    return repr(substitute(left, bindings)) == repr(substitute(right, bindings))


def unify(left, right, bindings):
    left, right = walk(left, bindings), walk(right, bindings)
    if left is right:
        return bindings
    if isinstance(right, Var):
        left, right = right, left
    if isinstance(left, Var):
        if occurs(left, right, bindings):
            raise Unsuitable
        bindings = {**bindings, left: right}
        return (
            None if any(identical(*pair, bindings) for pair in bindings.get(DIF, ())) else bindings
        )
    if not (isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right)):
        return bindings if type(left) is type(right) and left == right else None
    for a, b in zip(left, right, strict=True):
        bindings = unify(a, b, bindings)
        if bindings is None:
            return None
    return bindings


class Interpreter:
    def __init__(self, text):
        terms = [parsed.term for parsed in Reader(f"{MEMBER}\n{text}")]
        self.clauses = [term if term[0] == ":-" else (":-", term, "true") for term in terms]

    def answers(self, text):
        """Each instance of the query, and then `ball(X)` if that is thrown."""
        self.steps = 0
        query = read_term(text).term
        found = []
        try:
            found.extend(substitute(query, bindings) for bindings in self.call(query, {}, 0))
        except Ball as ball:
            found.append(ball.args[0])
        return found

    def call(self, goal, bindings, depth):
        return self.solve(goal, bindings, Cut(), depth + 1)

    def first(self, goal, bindings, depth):
        return next(self.call(goal, bindings, depth), None)

    def solve(self, goal, bindings, cut, depth):
        """Once `cut.reached`, a construct tries no alternative that it had before the cut."""
        self.steps += 1
        if self.steps > STEPS or depth > DEPTH:
            raise Unsuitable
        match goal:
            case "!":
                yield bindings
                cut.reached = True
            case (",", left, right):
                for partial in self.solve(left, bindings, cut, depth):
                    yield from self.solve(right, partial, cut, depth)
                    if cut.reached:
                        return
            case (";", ("->", condition, then), otherwise):
                held = self.first(condition, bindings, depth)
                branch = (otherwise, bindings) if held is None else (then, held)
                yield from self.solve(*branch, cut, depth)
            case (";", ("*->", condition, then), otherwise):
                held = None
                for held in self.call(condition, bindings, depth):
                    yield from self.solve(then, held, cut, depth)
                    if cut.reached:
                        return
                if held is None:
                    yield from self.solve(otherwise, bindings, cut, depth)
            case (";", left, right):
                yield from self.solve(left, bindings, cut, depth)
                if not cut.reached:
                    yield from self.solve(right, bindings, cut, depth)
            case ("->", _, _):
                yield from self.solve((";", goal, "fail"), bindings, cut, depth)
            case ("call", inner):
                yield from self.call(inner, bindings, depth)
            case ("catch", inner, catcher, recovery):
                try:
                    yield from self.call(inner, bindings, depth)
                except Ball as ball:
                    caught = unify(catcher, ball.args[0], bindings)
                    if caught is None:
                        raise
                    yield from self.call(recovery, caught, depth)
            case ("between", low, high, value):
                listed = ("member", value, make_list(range(low, high + 1)))
                yield from self.call(listed, bindings, depth)
            case (name, *_) if name == "member" or name.startswith("p"):
                yield from self.resolve(goal, bindings, depth)
            case _:
                outcome = self.test(goal, bindings, depth)
                if outcome is not None and outcome is not False:
                    yield bindings if outcome is True else outcome

    def resolve(self, goal, bindings, depth):
        cut = Cut()
        for clause in self.clauses:
            if clause[1][0] == goal[0] and not cut.reached:
                _, head, body = substitute(clause, {}, {})
                entered = unify(head, goal, bindings)
                if entered is not None:
                    yield from self.solve(body, entered, cut, depth + 1)

    def test(self, goal, bindings, depth):
        """A goal with at most one solution: its bindings, or whether it holds."""
        match substitute(goal, bindings):
            case "true" | "fail":
                return goal == "true"
            case ("\\+", inner):
                return self.first(inner, bindings, depth) is None
            case ("once", inner):
                return self.first(inner, bindings, depth)
            case ("forall", condition, action):
                cases = self.call(condition, bindings, depth)
                return all(self.first(action, case, depth) is not None for case in cases)
            case ("findall", template, inner, result):
                found = [substitute(template, b, {}) for b in self.call(inner, bindings, depth)]
                return unify(result, make_list(found), bindings)
            case ("throw", ball):
                raise Ball(substitute(ball, {}, {}))
            case ("=", left, right):
                return unify(left, right, bindings)
            case ("\\=", left, right):
                return unify(left, right, bindings) is None
            case ("==", left, right):
                return identical(left, right, bindings)
            case ("dif", left, right):
                apart = (*bindings.get(DIF, ()), (left, right))
                return not identical(left, right, bindings) and {**bindings, DIF: apart}
            case ("var" | "nonvar" as name, term):
                return isinstance(term, Var) == (name == "var")
            case ("integer", term):
                return isinstance(term, int)
            case (">", left, right):
                return left > right
            case ("is", result, (operator, left, right)):
                return unify(result, left + right if operator == "+" else left - right, bindings)
        raise AssertionError(f"no rule for {goal}")
