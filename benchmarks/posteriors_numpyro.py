"""NumPyro's seconds for each posterior of posteriors.py, as JSON. It needs a Python with NumPyro.

    python benchmarks/posteriors_numpyro.py POSTERIORDB > numpyro.json

One chain of 1,000 draws after 1,000 of warm-up, in double precision. The time is the process's.
What compilation took is counted once, and the rest is scaled to 1,000 effective draws.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from posterior_cases import CASES

jax, jnp, numpyro, dist = map(
    import_module, ("jax", "jax.numpy", "numpyro", "numpyro.distributions")
)
sample, factor, limits = numpyro.sample, numpyro.factor, dist.constraints
Data = dict[str, Any]


def flat(name: str, support: Any, *shape: int) -> Any:
    return sample(name, dist.ImproperUniform(support, (), shape))


def linear(y: Any, columns: list[Any], sigma: Any = None, prior: Any = None) -> None:
    x = np.column_stack(np.broadcast_arrays(*columns))
    count = x.shape[1]
    beta = sample("beta", prior.expand([count])) if prior else flat("beta", limits.real, count)
    scale = sample("sigma", sigma) if sigma else flat("sigma", limits.positive)
    sample("y", dist.Normal(x @ beta, scale), obs=y)


def kidscore_interaction(d: Data) -> None:
    hs, iq = d["mom_hs"], d["mom_iq"]
    linear(d["kid_score"], [1, hs, iq, hs * iq], dist.HalfCauchy(2.5))


def nes(d: Data) -> None:
    ages = [d["age_discrete"] == age for age in (2, 3, 4)]
    others = [d[name] for name in ("real_ideo", "race_adj", "educ1", "gender", "income")]
    linear(d["partyid7"], [1, *ages, *others])


def logearn_interaction(d: Data) -> None:
    linear(np.log(d["earn"]), [1, d["height"], d["male"], d["height"] * d["male"]])


def logmesquite(d: Data) -> None:
    names = ("diam1", "diam2", "canopy_height", "total_height", "density")
    linear(np.log(d["weight"]), [1, *[np.log(d[name]) for name in names], d["group"]])


def blr(d: Data) -> None:
    linear(d["y"], list(d["X"].T), dist.HalfNormal(10), dist.Normal(0, 10))


def kilpisjarvi(d: Data) -> None:
    means, scales = (np.array([d[f"{p}alpha"], d[f"{p}beta"]]) for p in ("pmu", "ps"))
    linear(d["y"], [1, d["x"]], prior=dist.Normal(means, scales))


def arK(d: Data) -> None:
    y, most = d["y"], int(d["K"])
    lags = [y[most - lag : -lag] for lag in range(1, most + 1)]
    linear(y[most:], [1, *lags], dist.HalfCauchy(2.5), dist.Normal(0, 10))


def arma11(d: Data) -> None:
    mu, (phi, theta) = sample("mu", dist.Normal(0, 10)), sample("b", dist.Normal(0, 2).expand([2]))
    surprises = d["y"] - mu - phi * jnp.append(mu, d["y"][:-1])
    errors = jax.lax.scan(lambda error, new: (new - theta * error,) * 2, 0.0, surprises)[1]
    factor("y", dist.Normal(0, sample("sigma", dist.HalfCauchy(2.5))).log_prob(errors))


def garch11(d: Data) -> None:
    mu, base = flat("mu", limits.real), flat("alpha0", limits.positive)
    shock, keep, _ = sample("memory", dist.Dirichlet(np.ones(3)))
    news = base + shock * (d["y"] - mu) ** 2
    variances = jax.lax.scan(lambda v, new: (new + keep * v, v), d["sigma1"] ** 2, news)[1]
    sample("y", dist.Normal(mu, jnp.sqrt(variances)), obs=d["y"])


def eight_schools_noncentered(d: Data) -> None:
    mu, tau = sample("mu", dist.Normal(0, 5)), sample("tau", dist.HalfCauchy(5))
    sample(
        "y", dist.Normal(mu + tau * sample("z", dist.Normal().expand([8])), d["sigma"]), obs=d["y"]
    )


def rising(name: str, means: list[float]) -> Any:
    levels = flat(name, limits.positive_ordered_vector, 2)
    factor(f"{name} prior", dist.Normal(np.array(means), 1).log_prob(levels))
    return levels


def forward(emissions: Any, alphas: Any) -> None:
    moves, total = jnp.log(sample("moves", dist.Dirichlet(alphas))), jax.nn.logsumexp
    last = jax.lax.scan(
        lambda a, e: (total(a[:, None] + moves, 0) + e, None), emissions[0], emissions[1:]
    )
    factor("y", total(last[0]))


def hmm_example(d: Data) -> None:
    forward(dist.Normal(rising("mu", [3, 10]), 1).log_prob(d["y"][:, None]), np.ones((2, 2)))


def hmm_drive_0(d: Data) -> None:
    u, v = (dist.Exponential(rising(name, [0, 3])).log_prob(d[name][:, None]) for name in "uv")
    forward(u + v, d["alpha"])


def low_dim_gauss_mix(d: Data) -> None:
    mu, share = flat("mu", limits.ordered_vector, 2), sample("theta", dist.Beta(5, 5))
    factor("prior", dist.Normal(0, 2).log_prob(mu))
    logs = dist.Normal(mu, sample("sigma", dist.HalfNormal(2).expand([2]))).log_prob(
        d["y"][:, None]
    )
    factor("y", jnp.logaddexp(jnp.log(share) + logs[:, 0], jnp.log1p(-share) + logs[:, 1]))


def gp_regr(d: Data) -> None:
    rho, alpha = sample("rho", dist.Gamma(25, 4)), sample("alpha", dist.HalfNormal(2))
    covariance = alpha**2 * jnp.exp(-0.5 * ((d["x"][:, None] - d["x"]) / rho) ** 2)
    covariance += sample("sigma", dist.HalfNormal(1)) * np.eye(len(d["x"]))
    sample("y", dist.MultivariateNormal(0 * d["x"], covariance), obs=d["y"])


def seconds(model: Any, data: Data, compiling: list[float]) -> float:
    compiling.clear()
    kernel = numpyro.infer.NUTS(lambda: model(data))
    run = numpyro.infer.MCMC(kernel, num_warmup=1000, num_samples=1000, progress_bar=False)
    started, wall = time.process_time(), time.perf_counter()
    run.run(jax.random.PRNGKey(1))
    draws = run.get_samples(group_by_chain=True).values()
    worst = min(float(np.min(numpyro.diagnostics.effective_sample_size(x))) for x in draws)
    share = min(sum(compiling) / (time.perf_counter() - wall), 1)
    return (time.process_time() - started) * (share + (1 - share) * 1000 / worst)


def main(database: Path) -> None:
    numpyro.enable_x64()
    compiling: list[float] = []

    def note(event: str, duration: float, **_: object) -> None:
        compiling.append(duration * ("compile" in event))

    jax.monitoring.register_event_duration_secs_listener(note)
    times = {}
    for case in CASES:
        data = {name: np.array(value, float) for name, value in case.values(database).items()}
        times[case.name] = seconds(globals()[case.model], data, compiling)
    print(json.dumps(times, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "posterior_database")
