"""Small layered programs with the shapes that tables look for, and near misses of them."""

from itertools import product
from random import Random


def shares(random, count, total=20, least=0):
    cuts = sorted(random.randint(least, total) for _ in range(count - 1))
    return [(b - a) / total for a, b in zip([0, *cuts], [*cuts, total], strict=True)]


def layered_program(seed, variables=5):
    """Clauses for `v(Variable, State)`, and the atoms that they might give."""
    random = Random(seed)
    widths = [random.randint(1, 3) for _ in range(variables)]
    clauses = []
    for own, width in enumerate(widths):
        parents = random.sample(range(own), min(own, random.randint(1, 2)))
        rows = list(product(*[[f"v({p}, {s})" for s in range(widths[p])] for p in parents]))
        style = random.choice(["table", "table", "noisy", "ragged"])
        if style == "noisy" and parents:
            rows = [(literal,) for literal in sorted({x for row in rows for x in row})][:3]
        for row in rows:
            body = list(row)
            if style == "ragged" and body:
                body[0] = random.choice(["\\+ " + body[0], "true", "shared"])
            condition = " :- " + ", ".join(body) if body else ""
            spare = random.random() < 0.25 or width == 1
            chances = shares(random, width + spare, least=random.choice([0, 5]) if row else 5)[
                :width
            ]
            heads = " ; ".join(f"v({own}, {s}):{p}" for s, p in enumerate(chances))
            if body and random.random() < 0.25:
                heads = f"v({own}, {random.randrange(width)})"
            clauses.append(f"{heads}{condition}.")
    random.shuffle(clauses)
    atoms = [(own, state) for own, width in enumerate(widths) for state in range(width)]
    return "\n".join([*clauses, "shared:0.35.\n"]), atoms


def bif_text(seed, variables=6):
    """A network in BIF, with zeros in its tables, and the same as annotated disjunctions."""
    random = Random(seed)
    states = [["a", "B b", 3][: random.randint(2, 3)] for _ in range(variables)]
    blocks = [
        f"variable X{i} {{\n  type discrete [ {len(own)} ] {{ {', '.join(map(str, own))} }};\n}}"
        for i, own in enumerate(states)
    ]
    clauses = []
    for i, own in enumerate(states):
        parents = random.sample(range(i), min(i, random.randint(0, 2)))
        rows = []
        for given in product(*[states[p] for p in parents]):
            chances = shares(random, len(own), random.choice([1, 10, 20, 20]))
            start = f"({', '.join(map(str, given))})" if parents else "table"
            rows.append(f"  {start} {', '.join(map(str, chances))};")
            heads = " ; ".join(
                f"node('X{i}', {s!r}):{p}" for s, p in zip(own, chances, strict=True)
            )
            body = ", ".join(f"node('X{p}', {s!r})" for p, s in zip(parents, given, strict=True))
            clauses.append(f"{heads} :- {body or 'true'}.")
        names = f" | {', '.join(f'X{p}' for p in parents)}" if parents else ""
        blocks.append(f"probability ( X{i}{names} ) {{\n" + "\n".join(rows) + "\n}")
    random.shuffle(clauses)
    return "network test {\n}\n" + "\n".join(blocks) + "\n", "\n".join(clauses) + "\n"
