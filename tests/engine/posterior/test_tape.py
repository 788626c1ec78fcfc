"""Gradients against finite differences, and gathered arrays against node-by-node values."""

from random import Random

import numpy as np
import pytest

from hornbook.circuits.tape import operations as op
from hornbook.circuits.tape.gradient import Gradient
from hornbook.circuits.tape.nodes import Node, Tape
from hornbook.circuits.tape.recurrences import shortened
from hornbook.circuits.tape.walks import Values
from hornbook.model.distributions import DISTRIBUTIONS, batch
from hornbook.model.distributions.vectors import MULTIVARIATE_GAUSSIAN
from hornbook.prolog.functions import FUNCTIONS
from hornbook.worlds.tracing.variables import flattened, mapped

REAL_FUNCTIONS = [
    key for key, f in FUNCTIONS.items() if key[1] and f.result != "integer" and op.of_prolog(*key)
]


def check(result, inputs, point):
    """Gives the value, once its gradient has agreed with central differences."""
    result = result.tape.total([result, 1.0])
    steps = 1e-6 * np.eye(len(inputs))
    points = np.array(point)[:, None] + np.hstack([0 * steps[:, :1], steps, -steps])
    values, slopes = Gradient(result, inputs, [])(points)
    assert values == pytest.approx(Values(dict(zip(inputs, points, strict=True)))(result))
    ahead, behind = np.split(values[1:], 2)
    assert slopes[:, 0] == pytest.approx((ahead - behind) / 2e-6, rel=1e-5, abs=1e-5)
    return values[0] - 1


@pytest.mark.parametrize(("name", "arity"), REAL_FUNCTIONS)
def test_a_function_has_the_engines_value_and_the_right_gradient(name, arity):
    tape = Tape()
    inputs = [tape.input() for _ in range(arity)]
    point = [1.3] if name == "acosh" else [0.3, 1.7][:arity]
    value = check(tape.apply(op.of_prolog(name, arity), *inputs), inputs, point)
    assert value == pytest.approx(FUNCTIONS[name, arity].scalar(*point))


def example(distribution):
    """Parameters and a value that they allow."""
    if distribution is MULTIVARIATE_GAUSSIAN:
        return [[0.1, 0.2], [[2.0, 0.5], [0.5, 1.0]]], [0.7, -0.4]
    if distribution.simplex:
        return [[1.5, 2.5, 0.7]], [0.2, 0.5, 0.3]
    if distribution.is_vector:
        return [4, [0.2, 0.3, 0.5]], [1, 0, 3]
    trials = [5 if "trials" in parameter.name else None for parameter in distribution.parameters]
    parameters = [n or 0.3 + 0.35 * i for i, n in enumerate(trials)]
    return parameters, 0.45 if distribution.continuous else 1


@pytest.mark.parametrize(
    "distribution",
    [*dict.fromkeys(DISTRIBUTIONS.values()), MULTIVARIATE_GAUSSIAN],
    ids=lambda d: d.name,
)
def test_a_density_and_its_tails_have_the_right_gradient(distribution):
    parameters, value = example(distribution)
    for formula in (distribution.log_density, distribution.log_cdf, distribution.log_survival):
        tape, inputs, point = Tape(), [], []

        def unknown(number, tape=tape, inputs=inputs, point=point):
            if type(number) is int:
                return number
            inputs.append(tape.input())
            point.append(number)
            return inputs[-1]

        try:
            result = formula and formula(tape, *mapped(unknown, [value, *parameters]))
        except NotImplementedError:
            continue  # a draw with such tails is sampled between its limits
        if type(result) is Node:
            found = check(result, inputs, point)
            assert found == pytest.approx(formula(batch.ARRAYS, value, *parameters))
        else:
            assert formula is not distribution.log_density


def random_row(tape, random, shared):
    numbers = [*random.sample(shared, 3), random.choice(shared[:2])]
    shape = Random(random.randrange(3))
    for _ in range(6):
        x, y = shape.choice(numbers), shape.choice(numbers[-3:])
        step = shape.choice(
            [
                lambda x, y: random.random() * x - y + random.random(),
                lambda x, y: x * y,
                lambda x, y: x / (1 + tape.exp(y)),
                lambda x, y: tape.log_add(x, y),
                lambda x, y: tape.log(1 - tape.sigmoid(x)) + tape.log1p(y * y),
                lambda x, y: tape.total([random.random() * z / 9 for z in shared]),
            ]
        )
        numbers.append(step(x, y))
    return numbers[-1] + numbers[-2]


@pytest.mark.parametrize("seed", range(12))
def test_gathering_changes_no_value(seed):
    random, tape = Random(seed), Tape()
    inputs = [tape.input() for _ in range(random.choice([3, 8, 90]))]
    rows = [random_row(tape, random, inputs) for _ in range(random.choice([1, 20, 250]))]
    if seed % 3 == 0:
        rows = [tape.apply(op.GUARDED, row) for row in rows]
    check(tape.total(rows), inputs, [random.uniform(-1, 1) for _ in inputs])


def test_alike_rows_cost_the_same_number_of_calls_however_many():
    def groups(count):
        tape = Tape()
        a, b = tape.input(), tape.input()
        rows = [tape.log(1 / (1 + tape.exp(a + b * (i + 1)))) for i in range(count)]
        return Gradient(tape.total(rows), [a, b], []).groups

    assert groups(100) == groups(3000) <= 4


def test_the_logarithm_of_a_tiny_logistic_probability_is_accurate():
    tape = Tape()
    z = tape.input()
    for p in (1 / (1 + tape.exp(-z)), tape.exp(z) / (1 + tape.exp(z))):
        assert Values({z: np.array(800.0)})(tape.log(1 - p)) == -800
        assert Values({z: np.array(-800.0)})(tape.log(p)) == -800


@pytest.mark.parametrize("length", [17, 32, 101])
def test_a_recurrence_keeps_its_value_in_few_rounds(length):
    tape = Tape()
    inputs = a, b = tape.input(), tape.input()
    values = [a * a]
    for step in range(length):
        values.append(tape.exp(a * (step % 5)) - 0.9 * b * values[-1])
    plain = tape.total([value * value for value in flattened(values)])
    quick = shortened(tape, plain)
    assert check(quick, list(inputs), [0.2, 0.8]) == pytest.approx(
        check(plain, list(inputs), [0.2, 0.8])
    )
    assert Gradient(quick, list(inputs), []).groups < 8 * np.log2(length)
