"""A model's ground network, with every state's probability given the evidence."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ...model.networks import NODE
from ...prolog.registry import builtin
from ...terms.errors import explained
from ...terms.term import Term, most_general, new_var, operands
from ...terms.walk import is_ground, variant_key
from ...terms.writer import format_term
from ...worlds.diagrams.formulas import IS, NAME, NOT, STATE, UNKNOWN
from ...worlds.machine import WorldsMachine
from ...worlds.networks.proofs import are_apart, formulas_used
from ...worlds.sets import Worlds
from .diagnosis import atom_of
from .grounding import Grounding, grounding, is_true, joined, question, variable_names
from .routes import ExactSets, weigh

MOST_VARIABLES = 1_500


@dataclass(eq=False)
class _Variable:
    name: str
    states: dict[str, tuple[str, Worlds]] = field(default_factory=dict)  # by the goal for each
    parents: dict["_Variable", None] = field(default_factory=dict)


@builtin("network is det, prints")
def network(machine: WorldsMachine) -> bool:
    """Draw the Bayesian network that a BIF file has loaded, with each state's probability. In the
    page, a click on a state sets or clears it as evidence."""
    return network_given(machine, "true")


@builtin("network(:Evidence:apart) is det, prints")
def network_given(machine: WorldsMachine, evidence: Term) -> bool:
    """As network/0, given Evidence: a goal, or a list of them."""
    if not machine.model.tables:
        message = "No BIF network is loaded. network(Query, Evidence) draws any model's."
        raise explained(("existence_error", "network", "bif"), message)
    with grounding(machine, "true", evidence, reuses=True) as ground:
        _report(ground, _declared(ground), "network(", evidence)
    return True


@builtin("network(:Query:apart, :Evidence:apart) is det, prints")
def ground_network(machine: WorldsMachine, query: Term, evidence: Term) -> bool:
    """Draw the random atoms that Query and Evidence rest on, each with its probability given the
    Evidence. Query may be a list of goals."""
    query, evidence = question(query, evidence)
    with grounding(machine, joined(query), evidence) as ground:
        goals = operands(joined(query), ",") if is_ground(query) else [joined(query)]
        goals += [part for part in operands(ground.evidence, ",") if not is_true(part)]
        roots = [worlds for goal in goals for _, worlds in ground.instances(goal)]
        shown = ", ".join(dict.fromkeys(_text(machine, goal) for goal in goals))
        _report(ground, _found(ground.sets, roots), f"network([{shown}], ", evidence)
    return True


def _text(machine: WorldsMachine, term: Term) -> str:
    names = dict.fromkeys(variable_names(term), "_")
    return format_term(term, machine.operators, quoted=True, priority=999, names=names)


def _declared(ground: Grounding) -> list[_Variable]:
    tables = ground.machine.model.tables.values()
    _require_few(len(tables))
    formulas = {variant_key(atom): w for atom, w in ground.instances(most_general(*NODE))}
    variables = {table.variable: _Variable(str(table.variable)) for table in tables}
    for table in tables:
        own = variables[table.variable]
        own.parents = dict.fromkeys([variables[parent] for parent in table.parents])
        for state in table.states:
            atom = (NODE[0], table.variable, state)
            own.states[_text(ground.machine, atom)] = str(state), formulas.get(variant_key(atom), 0)
    return list(variables.values())


def _require_few(count: int) -> None:
    if count > MOST_VARIABLES:
        message = f"At most {MOST_VARIABLES:,} variables can be drawn, and this network has more."
        raise explained(("resource_error", "drawing"), message)


def _shown_atom(sets: ExactSets, gate: int) -> Term | None:
    kind, variable, _ = sets.gates[gate]
    if kind == IS and not is_true(sets.variables[variable].rule.body):
        return None  # a clause's own choice
    if kind in (NAME, UNKNOWN) and not _is_whole(sets, gate):
        return None
    atom = atom_of(sets, gate)
    return atom if atom is not None and is_ground(atom) and atom != "" else None


def _is_whole(sets: ExactSets, gate: int) -> bool:
    signature = sets.atoms.get(gate, ("$",))
    return (signature[0], len(signature) - 1) in sets.machine.predicates


def _causes(sets: ExactSets, gates: list[int]) -> dict[int, Term]:
    """The nearest atoms at or under some gates."""
    found, seen = {}, set(gates)
    for gate in (pending := list(gates)):
        if (atom := _shown_atom(sets, gate)) is not None:
            found[gate] = atom
        else:
            pending += (new := [operand for operand in _under(sets, gate) if operand not in seen])
            seen.update(new)
    return found


def _under(sets: ExactSets, gate: int) -> list[int]:
    kind, a, b = sets.gates[gate]
    if kind == UNKNOWN:
        return [sets.equations[gate].proofs]
    if kind <= NOT or kind == NAME:
        return [a, b]
    return (
        [f for link in sets.dependents[a].chain() for f in formulas_used(link)]
        if kind == STATE
        else []
    )


def _found(sets: ExactSets, roots: list[Worlds]) -> list[_Variable]:
    """Atoms that differ in their last argument and exclude each other are one variable."""
    atoms, links = _causes(sets, roots), {}
    families: dict[Hashable, dict[str, int]] = {}
    for gate in (pending := list(atoms)):
        causes = _causes(sets, _under(sets, gate))
        links[gate] = list(causes)
        pending += [cause for cause in causes if cause not in atoms]
        atoms.update(causes)
        atom = atoms[gate]
        family = variant_key((*atom[:-1], "_")) if type(atom) is tuple else atom
        families.setdefault(family, {}).setdefault(_text(sets.machine, atom), gate)
        _require_few(len(families))
    by_text: dict[str, _Variable] = {}
    for members in families.values():
        if len(members) > 1 and are_apart(map(sets.sample, members.values())):
            name = _text(sets.machine, (*atoms[next(iter(members.values()))][:-1], new_var()))
            labels = {text: _text(sets.machine, atoms[gate][-1]) for text, gate in members.items()}
            states = {text: (labels[text], gate) for text, gate in members.items()}
            by_text.update(dict.fromkeys(members, _Variable(name, states)))
            continue
        for text, gate in members.items():
            states = {text: ("true", gate), f"\\+{text}": ("false", sets.negate(gate))}
            by_text[text] = _Variable(text, states)
    owners = {gate: by_text[_text(sets.machine, atom)] for gate, atom in atoms.items()}
    for gate, linked in links.items():
        others = [owners[cause] for cause in linked if owners[cause] is not owners[gate]]
        owners[gate].parents.update(dict.fromkeys(others))
    variables = sorted(set(by_text.values()), key=lambda variable: variable.name)
    _require_few(len(variables))
    return variables


def _report(ground: Grounding, variables: list[_Variable], opening: str, evidence: Term) -> None:
    machine = ground.machine
    formulas = [worlds for variable in variables for _, worlds in variable.states.values()]
    total, shares = weigh(ground.sets, ground.holds(ground.evidence), formulas)
    if not total:
        raise ground.impossible_evidence(ground.evidence)
    chances, positions = iter(shares), {variable: i for i, variable in enumerate(variables)}
    nodes: list[dict[str, Any]] = [
        {
            "name": variable.name,
            "parents": [positions[parent] for parent in variable.parents],
            "states": [
                [label, goal, float(next(chances))] for goal, (label, _) in variable.states.items()
            ],
        }
        for variable in variables
    ]
    given = [_text(machine, part) for part in operands(joined(evidence), ",") if not is_true(part)]
    machine.report(
        {
            "type": "network",
            "summary": f"{len(nodes):,} variables" + (f", given {', '.join(given)}" * bool(given)),
            "details": "\n".join(
                f"{node['name']}: " + ", ".join(f"{s[0]} {s[2]:.4g}" for s in node["states"])
                for node in nodes
            ),
            "nodes": nodes,
            "opening": opening,
            "evidence": given,
            "likelihood": f"{total:.4g}",
        }
    )
