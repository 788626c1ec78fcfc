"""One table of distributions, checked against SciPy one value at a time and in batches."""

import numpy as np
import pytest
from scipy import special as scipy_special
from scipy import stats

from hornbook.model.distributions import (
    DISTRIBUTIONS,
    Support,
    batch,
    read,
    scores,
    single,
    special,
)
from hornbook.model.distributions.functions import Functions
from hornbook.prolog.arithmetic import evaluate
from hornbook.terms.errors import PrologError
from hornbook.terms.reader import read_term
from hornbook.terms.term import list_items, make_list

SCALARS = {
    "gaussian(1,4)": stats.norm(1, 2),
    "norm(-1.0e8,1.0e-6)": stats.norm(-1e8, 1e-3),
    "gaussian(0,1.0e200)": stats.norm(0, 1e100),
    "uniform_dens(-2,3)": stats.uniform(-2, 5),
    "uniform(0,1.0e-200)": stats.uniform(0, 1e-200),
    "exponential(4)": stats.expon(scale=0.25),
    "exponential(1.0e-12)": stats.expon(scale=1e12),
    "gamma(2,3)": stats.gamma(2, scale=3),
    "gamma(0.02,5)": stats.gamma(0.02, scale=5),
    "gamma(1.0e7,1.0e-3)": stats.gamma(1e7, scale=1e-3),
    "beta(2,5)": stats.beta(2, 5),
    "beta(0.02,3)": stats.beta(0.02, 3),
    "beta(1.0e6,2.0e6)": stats.beta(1e6, 2e6),
    "poisson(3.5)": stats.poisson(3.5),
    "poisson(0.001)": stats.poisson(0.001),
    "poisson(5.0e9)": stats.poisson(5e9),
    "binomial(10,1/4)": stats.binom(10, 0.25),
    "binomial(4.0,0.999)": stats.binom(4, 0.999),
    "binomial(6000000000,0.5)": stats.binom(6 * 10**9, 0.5),
    "binomial(1000000000,1.0e-9)": stats.binom(10**9, 1e-9),
    "geometric(0.25)": stats.geom(0.25),
    "geometric(1.0e-12)": stats.geom(1e-12),
    "negative_binomial(3,0.4)": stats.nbinom(3, 0.4),
    "pascal(0.5,1.0e-6)": stats.nbinom(0.5, 1e-6),
    "negative_binomial(100000,0.99)": stats.nbinom(100000, 0.99),
    "normal(1,4)": stats.norm(1, 4),
    "lognormal(1,0.5)": stats.lognorm(0.5, scale=np.e),
    "half_normal(2)": stats.halfnorm(scale=2),
    "half_cauchy(2.5)": stats.halfcauchy(scale=2.5),
    "cauchy(-1,3)": stats.cauchy(-1, 3),
    "laplace(2,0.5)": stats.laplace(2, 0.5),
    "logistic(2,0.1)": stats.logistic(2, 0.1),
    "student_t(3,1,2)": stats.t(3, 1, 2),
    "student_t(0.5,0,1)": stats.t(0.5),
    "weibull(1.5,20)": stats.weibull_min(1.5, scale=20),
    "inverse_gamma(3,2)": stats.invgamma(3, scale=2),
    "bernoulli(0.3)": stats.bernoulli(0.3),
    "beta_binomial(12,2,0.5)": stats.betabinom(12, 2, 0.5),
}
VECTORS = {
    "gaussian([1,-1],[[2,0.9],[0.9,1]])": stats.multivariate_normal([1, -1], [[2, 0.9], [0.9, 1]]),
    "gaussian([0,0],[[1.0e-4,0],[0,1.0e4]])": stats.multivariate_normal([0, 0], [1e-4, 1e4]),
    "dirichlet([1,2,3.5])": stats.dirichlet([1, 2, 3.5]),
    "dirichlet([1.0e5,3.0e5])": stats.dirichlet([1e5, 3e5]),
    "multinomial(12,[0.5,0.3,0.2])": stats.multinomial(12, [0.5, 0.3, 0.2]),
    "multinomial(1000000,[0.999,0.001])": stats.multinomial(10**6, [0.999, 0.001]),
}
DRAWS = 2000


def parse(text):
    return read(read_term(text + ".").term, evaluate)


def per_world(parameter, size):
    if type(parameter) is list:
        return [per_world(part, size) for part in parameter]
    return np.full(size, parameter)


def draws(text, how, size=DRAWS):
    distribution, parameters = parse(text)
    rng = np.random.default_rng(7)
    if how == "single":
        single.check(distribution, parameters)
        terms = [single.draw(distribution, parameters, rng) for _ in range(size)]
        return np.array([list_items(t) if type(t) is tuple else t for t in terms])
    if how == "per world":
        parameters = per_world(parameters, size)
    return batch.draw(distribution, parameters, rng, size).values


WAYS = pytest.mark.parametrize("how", ["single", "batch", "per world"])


def test_the_table_covers_every_declared_distribution():
    assert {parse(text)[0] for text in SCALARS | VECTORS} >= set(DISTRIBUTIONS.values())


@WAYS
@pytest.mark.parametrize("text", SCALARS)
def test_draws_follow_scipy(text, how):
    values, reference = draws(text, how), SCALARS[text]
    ranks = reference.cdf(values)
    if parse(text)[0].support is Support.INTEGER:
        assert values.dtype == np.int64
        ranks -= np.random.default_rng(1).random(DRAWS) * (ranks - reference.cdf(values - 1))
    assert stats.kstest(ranks, "uniform").pvalue > 1e-4


@pytest.mark.parametrize("text", SCALARS)
def test_densities_match_scipy(text):
    distribution, parameters = parse(text)
    reference = SCALARS[text]
    values = np.concatenate([draws(text, "batch", 20), [-3, 0, 1, 50]])
    expected = (reference.logpdf if distribution.continuous else reference.logpmf)(values)
    # Both sides subtract log-gammas of this size, and lose digits accordingly.
    size = 1 if distribution.name == "gaussian" else min(max(map(abs, parameters)), 1e10)
    close = pytest.approx(expected, rel=1e-9, abs=1e-11 + 2e-14 * size)
    assert batch.log_density(distribution, per_world(parameters, 24), values) == close
    assert [single.log_density(distribution, parameters, x) for x in values.tolist()] == close


WITH_TAILS = [text for text in SCALARS if parse(text)[0].log_cdf and "000000000" not in text]


@pytest.mark.parametrize("text", WITH_TAILS)
def test_distribution_functions_match_scipy(text):
    values = np.concatenate([draws(text, "batch", 20), [-3, 0, 1, 2.5, 50]])
    below, above = scores.log_tails(*parse(text), values)
    assert np.exp(below) == pytest.approx(SCALARS[text].cdf(values), rel=1e-6, abs=1e-200)
    assert np.exp(above) == pytest.approx(SCALARS[text].sf(values), rel=1e-6, abs=1e-200)


@pytest.mark.parametrize("text", WITH_TAILS)
def test_the_value_at_a_score_leaves_that_much_in_the_tail(text):
    (distribution, parameters), reference = parse(text), SCALARS[text]
    points = np.array([-4.5, -2, -0.3, 0.1, 1.5, 5])
    values = scores.value_at(distribution, parameters, points)
    wanted = stats.norm.cdf(points)
    if distribution.continuous:
        assert reference.cdf(values) == pytest.approx(wanted, rel=1e-4)
        assert scores.score_of(distribution, parameters, values) == pytest.approx(points, abs=1e-4)
    else:
        assert np.all(reference.cdf(values) > wanted * (1 - 1e-6))
        assert np.all(reference.cdf(values - 1) < wanted * (1 + 1e-6))


def test_special_functions_keep_their_digits_in_far_tails():
    points = np.array([-300, -38, -9, -1, 0, 0.3, 4, 9])
    assert special.log_normal_cdf(points) == pytest.approx(stats.norm.logcdf(points), 1e-12, 0)
    assert special.normal_quantile(stats.norm.logcdf(points)) == pytest.approx(points, abs=1e-9)
    sizes = np.array([1e-8, 0.3, 1, 11.5, 1e9])
    assert special.digamma(sizes) == pytest.approx(scipy_special.digamma(sizes), 1e-12)


@WAYS
@pytest.mark.parametrize(
    "text",
    [
        "gamma(0.001,1000)",
        "inverse_gamma(0.001,0.001)",
        "beta(0.001,0.001)",
        "weibull(0.001,1)",
        "lognormal(0,1000)",
        "student_t(0.001,0,1)",
        "dirichlet([0.001,0.001])",
    ],
)
def test_a_draw_under_a_vague_prior_stays_inside_the_support(text, how):
    distribution, parameters = parse(text)
    low, high = distribution.bounds(*parameters)
    values = draws(text, how, 200)
    assert values.min() > low
    assert values.max() < high or distribution.simplex


def test_a_covariance_is_factored_in_plain_arithmetic_too():
    covariance, residuals = [[2, 0.9, 0.1], [0.9, 1, -0.2], [0.1, -0.2, 3]], [1, -2, 0.5]
    expected = single.FLOATS.whitened(covariance, residuals)
    assert Functions.whitened(single.FLOATS, covariance, residuals) == pytest.approx(expected)


@WAYS
@pytest.mark.parametrize("text", VECTORS)
def test_vector_draws_have_scipys_mean_and_covariance(text, how):
    values, reference = draws(text, how, 600), VECTORS[text]
    mean, covariance = (x() if callable(x) else x for x in (reference.mean, reference.cov))
    spread = np.sqrt(np.diag(covariance))
    assert np.all(abs(values.mean(0) - mean) < 5 * spread / 600**0.5)
    assert np.all(abs(np.cov(values.T) - covariance) < 8 * np.outer(spread, spread) / 600**0.5)


@pytest.mark.parametrize("text", VECTORS)
def test_vector_densities_match_scipy(text):
    distribution, parameters = parse(text)
    score = VECTORS[text].logpdf if distribution.continuous else VECTORS[text].logpmf
    values = draws(text, "batch", 5)
    close = pytest.approx([float(score(row)) for row in values], abs=1e-7)
    assert batch.log_density(distribution, per_world(parameters, 5), values) == close
    rows = [make_list(row) for row in values.tolist()]
    assert [single.log_density(distribution, parameters, row) for row in rows] == close
    assert single.log_density(distribution, parameters, make_list([1] * 7)) == -np.inf


def test_a_singular_covariance_can_be_drawn_from_but_has_no_density():
    text = "gaussian([0,1],[[1,2],[2,4]])"
    values = draws(text, "batch")
    assert values[:, 1] == pytest.approx(2 * values[:, 0] + 1, abs=1e-6)
    assert stats.kstest(values[:, 0], "norm").pvalue > 1e-4
    with pytest.raises(PrologError, match="singular has no density"):
        single.log_density(*parse(text), make_list([0.0, 1.0]))


def test_a_dirichlet_of_tiny_alphas_still_adds_up_to_one():
    values = draws("dirichlet([1.0e-5,3.0e-5])", "batch")
    assert values.sum(1) == pytest.approx(1)
    assert values[:, 0].mean() == pytest.approx(0.25, abs=5 * (0.25 * 0.75 / DRAWS) ** 0.5)


@pytest.mark.parametrize(
    "text",
    [
        "discrete([a:0.5,z:0,b:1/4,a:0.25])",
        "weighted([0.75:a,0.25:b])",
        "uniform([a,a,b,a])",
        "categorical([b,a],[0.25,0.75])",
    ],
)
def test_every_spelling_of_a_finite_distribution_draws_and_scores_its_values(text):
    distribution, (values, shares) = parse(text)
    positions = [
        batch.draw(distribution, [values, given], np.random.default_rng(1), DRAWS).values
        for given in (shares, per_world(shares, DRAWS))
    ]
    for drawn in (draws(text, "single"), *(np.array(values)[p] for p in positions)):
        assert set(drawn) == {"a", "b"}
        assert (drawn == "a").mean() == pytest.approx(0.75, abs=5 * (0.1875 / DRAWS) ** 0.5)
    assert single.log_density(distribution, [values, shares], "a") == pytest.approx(np.log(0.75))
    assert single.log_density(distribution, [values, shares], "c") == -np.inf


def test_a_binomial_below_zero_draws_zero_and_above_one_has_no_value():
    distribution, _ = parse("binomial(3,0.5)")
    chances = [-0.5, 1 + 1e-12, 1.5, 0.0]
    drawn = batch.draw(distribution, [3, np.array(chances)], np.random.default_rng(1), 4)
    assert drawn.values[[0, 1, 3]].tolist() == [0, 3, 0]
    assert drawn.below.tolist() == [True, False, False, False]
    assert drawn.above.tolist() == [False, False, True, False]
    assert [single.check(distribution, [3, p]) for p in chances] == ["below", None, "above", None]


@pytest.mark.parametrize("check", [single.check, batch.check])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gaussian(0,-1)", "variance of gaussian must be above 0, but it is -1"),
        ("gaussian(inf,1)", "mean of gaussian must be a finite number"),
        ("gaussian(_,1)", "mean of gaussian has no value"),
        ("uniform(2,1)", "low end must be below the high end"),
        ("gamma(0,1)", "shape of gamma"),
        ("beta(1,0)", "beta of beta"),
        ("poisson(-1)", "rate of poisson"),
        ("poisson(1.0e30)", "rate of poisson"),
        ("binomial(2.5,0.5)", "number of trials"),
        ("binomial(2,nan)", "probability of binomial"),
        ("geometric(0)", "probability of geometric"),
        ("negative_binomial(1.0e9,1.0e-15)", "count must stay below"),
        ("dirichlet([1,0])", "alpha of dirichlet"),
        ("multinomial(3,[0.5,0.2])", "add up to 1"),
        ("discrete([a:0.7,b:0.6])", "add up to 1"),
        ("discrete([a:1.5,b: -0.5])", "from 0 to 1"),
        ("discrete([a-1])", "Value:Probability pairs"),
        ("uniform([])", "at least one value"),
        ("gaussian([0,0],[[1,2],[2,1]])", "positive semi-definite"),
        ("gaussian([0,0],[[1,0.5],[0,1]])", "symmetric"),
        ("gaussian([0,0],[[1]])", "a row and a column"),
        ("zipf(2)", "not a known distribution"),
    ],
)
def test_a_parameter_outside_its_domain_is_named(text, words, check):
    with pytest.raises(PrologError, match=words):
        check(*parse(text))
