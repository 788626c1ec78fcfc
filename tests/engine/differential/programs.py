"""Seeded random Prolog programs, as text, in the shapes that the compiler treats differently."""

import random

VARIABLES = ["A", "B", "C", "D"]
CONSTANTS = ["a", "b", "[]", "0", "1", "2", "1.0", '"s"']
SIZE = 4


class Program:
    """Predicates p0, p1, ... that call themselves and earlier ones. A query may not end."""

    def __init__(self, seed, control, constraints=False):
        self.random = random.Random(seed)
        self.control = control
        self.constraints = constraints
        self.arities = [self.random.randint(1, 3) for _ in range(SIZE)]
        self.indicators = ", ".join(f"p{i}/{arity}" for i, arity in enumerate(self.arities))
        self.text = "\n".join(clause for i in range(SIZE) for clause in self.predicate(i))
        self.queries = [self.query(i) for i in range(SIZE) for _ in range(3)]

    def chance(self, probability):
        return self.random.random() < probability

    def variable(self):
        return self.random.choice(VARIABLES)

    def term(self, depth=2, variables=0.6):
        if self.chance(variables):
            return self.variable() if self.chance(0.85) else "_"
        if depth == 0 or self.chance(0.55):
            return self.random.choice(CONSTANTS)
        shape = self.random.choice(["f({})", "g({},{})", "[{}|{}]", "[{}]"])
        return shape.format(self.term(depth - 1, variables), self.term(depth - 1, variables))

    def atom(self, index, first=None, variables=0.6):
        arguments = [self.term(variables=variables) for _ in range(self.arities[index])]
        arguments[0] = first or arguments[0]
        return f"p{index}({','.join(arguments)})"

    def query(self, index):
        first = self.random.choice([None, None, None, "[a,1,b]", "[0,A]", "2"])
        return self.atom(index, first, variables=0.8)

    def predicate(self, index):
        clauses = [self.clause(index) for _ in range(self.random.randint(1, 4))]
        if self.chance(0.5):
            clauses.insert(self.random.randint(0, len(clauses)), self.loop(index))
        return clauses

    def clause(self, index):
        if self.chance(0.3 if index else 0.7):
            return self.atom(index, variables=0.4) + "."
        return f"{self.atom(index, variables=0.75)} :- {self.body(index, 2)}."

    def loop(self, index):
        """A clause that recurs down a list or a counter, often building an output as it goes."""
        head, guard = "[A|T]", []
        if self.control and self.chance(0.3):
            head, guard = "N", ["integer(N), N > 0, T is N - 1"]
        outer, inner = [head], ["T"]
        for position in range(1, self.arities[index]):
            passed = f"R{position}"
            longer = f"[{self.term(1)}|{passed}]"
            pair = self.random.choice([(passed, passed), (longer, passed), (passed, longer)])
            outer.append(pair[0])
            inner.append(pair[1])
        call = f"p{index}({','.join(inner)})"
        if self.chance(0.25):
            shapes = ["({0} ; {1})", "({1} ; {0})"]
            shapes += ["({1} -> {0} ; {1})", "({1} -> true ; {0})"] * self.control
            call = self.random.choice(shapes).format(call, self.goal(index, 0))
        before, after = ([self.goal(index, 1)] * self.chance(p) for p in (0.5, 0.25))
        return f"p{index}({','.join(outer)}) :- {', '.join([*guard, *before, call, *after])}."

    def body(self, index, depth):
        count = self.random.choice([1, 1, 2, 2, 3] if depth == 2 else [1, 1, 2])
        return ", ".join(self.goal(index, depth) for _ in range(count))

    def goal(self, index, depth):
        if depth and self.chance(0.35):
            shapes = ["({} ; {})"]
            if self.control:
                shapes += ["({} ; {})", "({} -> {} ; {})", "({} -> {} ; {})", "({} -> {})"]
                shapes += ["({} *-> {} ; {})", "\\+ ({})", "once(({}))", "call(({}))"]
                shapes += ["forall(({}), ({}))", "catch(({}), ball(D), ({}))"]
            if self.control and not self.constraints:  # the reference copies no constraints
                shapes += [f"findall({self.term(1)}, ({{}}), {self.variable()})"]
            parts = [self.body(index, depth - 1) for _ in range(3)]
            return self.random.choice(shapes).format(*parts)
        if index and self.chance(0.5):
            return self.atom(self.random.randrange(index), variables=0.85)
        x, y = self.variable(), self.variable()
        goals = [f"{x} = {self.term(variables=0.25)}"] * 3 + [f"member({x}, [0,1,a])", "true"]
        if self.control:
            goals += ["!", "!", "!", "fail", f"var({x})", f"nonvar({x})", f"{x} == {y}"]
            goals += [f"{x} \\= {self.term(1, 0.3)}", f"integer({x}), {y} is {x} + 1"]
            goals += [f"between(0, 2, N{x}), {x} = N{x}", f"integer({x}), {x} > 0"]
            goals += [f"throw(ball({'a' if self.constraints else x}))"] * self.chance(0.3)
        if self.constraints:
            goals += [f"dif({x}, {self.term(1, 0.3)})"] * 6
        return self.random.choice(goals)
