"""What benchmarks/networks.py runs in the browser: the inference alone, on a grounded network."""

import time
from random import Random

from hornbook.circuits import elimination
from hornbook.inference.exact.grounding import grounding
from hornbook.inference.exact.routes import weigh
from hornbook.inference.exact.tables import network_of
from hornbook.model.bif import read_bif
from hornbook.model.conditional import ConditionalTable, Name
from hornbook.model.networks import load_network
from hornbook.notebook.programs import new_machine
from hornbook.terms.term import conjunction, most_general
from hornbook.terms.writer import format_term

LEAVES = 10


def tables_of(text: str) -> dict[Name, ConditionalTable]:
    return {table.variable: table for table, _ in read_bif(text, "network")}


def leaves_seen(tables: dict[Name, ConditionalTable]) -> dict[Name, Name]:
    """Ten leaves of one forward sample."""
    random = Random(1)
    world: dict[Name, Name] = {}

    def state(variable: Name) -> Name:
        if variable not in world:
            table = tables[variable]
            row = table.row_of([state(parent) for parent in table.parents]) or 0
            world[variable] = random.choices(table.states, table.row(row))[0]
        return world[variable]

    parents = {parent for table in tables.values() for parent in table.parents}
    leaves = sorted(tables.keys() - parents, key=str)
    return {leaf: state(leaf) for leaf in random.sample(leaves, min(LEAVES, len(leaves)))}


def atom(variable: Name, state: Name) -> str:
    return format_term(("node", variable, state), quoted=True)


def as_clauses(tables: dict[Name, ConditionalTable]) -> str:
    """An annotated disjunction for each row, in no order."""
    clauses = []
    for table in tables.values():
        atoms = [atom(table.variable, state) for state in table.states]
        for row in range(len(table.chances) // len(atoms)):
            heads = "; ".join(f"{a}:{p!r}" for a, p in zip(atoms, table.row(row), strict=True))
            body = ", ".join(map(atom, table.parents, table.given(row)))
            clauses.append(f"{heads} :- {body}." if body else f"{heads}.")
    Random(1).shuffle(clauses)
    return "\n".join(clauses)


def inference(text: str, seen: dict[Name, Name], runs: int) -> tuple[float, list[list[object]]]:
    """The least time to cut the tables to the evidence, order them and sum them, with nothing
    remembered between runs; and each state's probability."""
    machine = new_machine()
    with machine.running():
        load_network(machine, text, "network")
        evidence = conjunction([("node", *pair) for pair in seen.items()])
        with grounding(machine, "true", evidence) as ground:
            given, answers = ground.holds(evidence), ground.instances(most_general("node", 2))
            formulas = [worlds for _, worlds in answers]
            network_of(ground.sets, formulas)
            times: list[float] = []
            while len(times) < runs and sum(times) < 1:
                elimination.remembered_order.cache_clear()
                start = time.perf_counter()
                shares = weigh(ground.sets, given, formulas).shares
                times.append(time.perf_counter() - start)
    return min(times), [[*a[1:], float(p)] for (a, _), p in zip(answers, shares, strict=True)]
