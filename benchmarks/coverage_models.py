"""Questions with known answers, for the coverage benchmark."""

from fractions import Fraction
from math import comb, erfc, exp, sqrt
from pathlib import Path
from typing import NamedTuple

_CASES = Path(__file__).parents[1] / "tests" / "engine" / "cases"


class Model(NamedTuple):
    name: str
    program: str
    query: str
    evidence: str
    truth: float
    argument: str | None = None  # the question is of its mean, and not of a probability


def _case(name: str) -> str:
    return (_CASES / f"{name}.pl").read_text(encoding="utf-8")


def _above(score: float) -> float:
    return erfc(score / sqrt(2)) / 2


def _density(x: float, variance: float) -> float:
    return exp(-x * x / (2 * variance)) / sqrt(variance)


_SQUEAK = "worn:0.2. damp:0.3. squeak :- worn. squeak :- damp."
_LEVEL = "level(M):gaussian(M,0,4). reading(_,Y):gaussian(Y,M,1) :- level(M)."
_BAD, _OK = 0.0005 * _density(5, 100), 0.9995 * _density(5, 1)
_PRECISION = 1 / 100 + 5 / 1.01

WITHOUT_EVIDENCE = [
    Model("Two causes, no evidence", _SQUEAK, "squeak", "true", 0.44),
    Model("Lognormal mean, deviation 1", "x(X):lognormal(X,0,1).", "x(V)", "true", exp(0.5), "V"),
    Model("Lognormal mean, deviation 2", "x(X):lognormal(X,0,2).", "x(V)", "true", exp(2), "V"),
]

DISCRETE = [
    Model("Two causes", _SQUEAK, "worn", "squeak", 5 / 11),
    Model(
        "A threshold, or a cause of 1 in 10,000",
        _case("right_rare_threshold"),
        "glitch",
        "alarm",
        1e-4 / (1e-4 + (1 - 1e-4) * _above(3.3)),
    ),
    Model(
        "A cyclic program", _case("right_weighting_no_worse_than_rejection"), "f0(_)", "e", 0.8795
    ),
]

WITH_DENSITIES = [
    Model("Mean of a Gaussian", _LEVEL, "level(V)", "reading(1,1.5), reading(2,2.5)", 16 / 9, "V"),
    Model(
        "A class of 1 in 2,000",
        _case("right_rare_class"),
        "kind(bad)",
        "y(5.0)",
        _BAD / (_BAD + _OK),
    ),
    Model(
        "A hierarchy of five rows",
        _case("right_chain_moves_a_parent"),
        "high",
        "y(1,0.5), y(2,1.5), y(3,0.0), y(4,2.0), y(5,1.0)",
        _above((0.7 - 5 / 1.01 / _PRECISION) * sqrt(_PRECISION)),
    ),
]


def loads(count: int, deviations: float) -> Model:
    program = f"""
    load(_, L):gaussian(L, 0, 1).
    overload :- aggregate_all(sum(L), (between(1, {count}, I), load(I, L)), Total),
                Total > {deviations}*sqrt({count}).
    """
    name = f"{count} loads exceed {deviations} deviations"
    return Model(name, program, "overload", "true", _above(deviations))


def complete_network(nodes: int, failure: str) -> Model:
    """Two nodes are cut off from each other. The answer is by Gilbert's recursion."""
    program = f"""
    down(X, Y):{failure} :- between(1, {nodes}, X), between(1, {nodes}, Y), X < Y.
    link(X, Y) :- between(1, {nodes}, Y), X \\== Y, A is min(X, Y), B is max(X, Y), \\+ down(A, B).
    :- table reached/1.
    reached(1).
    reached(Y) :- reached(X), link(X, Y).
    cut_off :- \\+ reached({nodes}).
    """
    q, connected = Fraction(failure), [Fraction(0), Fraction(1)]
    for n in range(2, nodes):
        parts = (comb(n - 1, k - 1) * connected[k] * q ** (k * (n - k)) for k in range(1, n))
        connected.append(1 - sum(parts, Fraction(0)))
    sides = (
        comb(nodes - 2, k - 1) * connected[k] * q ** (k * (nodes - k)) for k in range(1, nodes)
    )
    name = f"A network of {comb(nodes, 2)} links is cut"
    return Model(name, program, "cut_off", "true", float(sum(sides)))


RARE_EVENTS = [loads(5, 4.75), complete_network(10, "0.1"), loads(2, 7.9)]
