"""A query's decision diagram as Graphviz text."""

from collections.abc import Collection

from ...model.rules import NO_HEAD
from ...prolog.registry import generator
from ...terms.errors import resource_error
from ...terms.term import NIL, String, Term, make_list
from ...worlds.diagrams.choices import SymbolicSets
from ...worlds.diagrams.compiler import Compiled
from ...worlds.diagrams.diagram import FALSE, TRUE, reachable
from ...worlds.diagrams.variables import RandomVariable
from ...worlds.machine import WorldsMachine
from .abduction import best_assumptions
from .grounding import grounding, show, show_line
from .likeliest import Optimum, likeliest_outcomes
from .wording import instance

_MOST_NODES = 2_000


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _labels(machine: WorldsMachine, variable: RandomVariable) -> list[str]:
    """Each outcome's head, or nothing for the outcome that selects none."""
    heads, _, names = instance(variable)
    return ["" if type(h) is str and h == NO_HEAD else show(machine, h, names) for h in heads]


def dot(sets: SymbolicSets, compiled: Compiled, boxed: Collection[int] = ()) -> Term:
    """Each node is a random choice, and each edge names the heads that lead along it."""
    inner = reachable(compiled.nodes, compiled.roots)
    if len(inner) > _MOST_NODES:
        message = f"This diagram has {len(inner):,} nodes; at most {_MOST_NODES:,} can be drawn."
        raise resource_error("drawing", message)
    lines = ['node [fontname="sans-serif"]', 'edge [fontname="sans-serif", fontsize=10]']
    leaves = (TRUE, FALSE) if inner else compiled.roots
    lines += [f'n{leaf} [shape=box, label="{"true" if leaf else "false"}"]' for leaf in leaves]
    ranks: dict[int, list[str]] = {}
    for number in reversed(inner):
        level, *children = compiled.nodes[number]
        index = compiled.variables[level]
        variable = sets.variables[index]
        place = variable.rule.place
        title = _quoted(f"X{index}" + (f"\n{show_line(sets.machine, place)}" if place else ""))
        lines.append(
            f"n{number} [shape={'diamond' if index in boxed else 'ellipse'}, label={title}]"
        )
        ranks.setdefault(level, []).append(f"n{number}")
        labels = _labels(sets.machine, variable)
        for child in dict.fromkeys(children):
            outcomes = [i for i, target in enumerate(children) if target == child]
            named = [labels[i] or "none" for i in outcomes]
            style = "solid" if any(labels[i] for i in outcomes) else "dashed"
            if index not in boxed or variable.rule.map_query:
                named.append(f"{sum(variable.probabilities[i] for i in outcomes):.4g}")
            label = _quoted("\n".join(named))
            lines.append(f"n{number} -> n{child} [style={style}, label={label}]")
    lines += ["{rank=same; " + "; ".join(names) + "}" for names in ranks.values()]
    return ("dot", String("digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"))


def _legend(sets: SymbolicSets, variables: Collection[int]) -> Term:
    """For each variable, its number, its rule's number and the values of the rule's variables."""
    rows = []
    for number in sorted(variables):
        variable = sets.variables[number]
        key = variable.key if type(variable.key) is tuple else NIL
        rows.append(make_list([number, variable.rule.id, key]))
    return make_list(rows)


def _drawn(optimum: Optimum) -> tuple[Term, ...]:
    answer, probability, result, sets, worlds, searched = optimum
    compiled = sets.compile([worlds], searched if len(searched) < len(sets.variables) else ())
    others = _legend(sets, set(compiled.variables.values()) - searched)
    return (
        answer,
        dot(sets, compiled, searched),
        others,
        _legend(sets, searched),
        probability,
        result,
    )


@generator("bdd_dot_string(?Query:apart, -Drawing, -Variables)", pure=True)
def bdd_dot_string(machine: WorldsMachine, query: Term) -> list[tuple[Term, Term, Term]]:
    """Drawing is Query's decision diagram, as `dot(Text)`. Variables lists
    `[Number, RuleNumber, Values]` for each random variable in it."""
    with grounding(machine, query) as ground:
        answers = ground.instances(query)
    sets = ground.sets
    compiled = [(answer, sets.compile([worlds])) for answer, worlds in answers]
    return [(answer, dot(sets, c), _legend(sets, c.variables.values())) for answer, c in compiled]


@generator(
    "map_bdd_dot_string(?Query:apart, -Drawing, -Variables, -Queried, -Probability, -Choices)",
    pure=True,
)
def map_bdd_dot_string(machine: WorldsMachine, query: Term) -> list[tuple[Term, ...]]:
    """map/3 with its diagram, as in bdd_dot_string/3. The Queried variables are diamonds."""
    return [_drawn(optimum) for optimum in likeliest_outcomes(machine, query)]


@generator(
    "abd_bdd_dot_string(?Query:apart, -Drawing, -Variables, -Abducibles, -Probability,"
    " -Explanations)",
    pure=True,
)
def abd_bdd_dot_string(machine: WorldsMachine, query: Term) -> list[tuple[Term, ...]]:
    """abd_prob/3 with its diagram, as in bdd_dot_string/3. The Abducibles are diamonds."""
    return [_drawn(optimum) for optimum in best_assumptions(machine, query)]
