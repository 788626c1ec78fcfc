"""How often the 95% interval covers the truth, over many seeds, as a Markdown table.

    python3 benchmarks/interval_coverage.py [--seeds N] [--only WORD]

The counts follow from the seeds alone, and not from the machine or its load.
"""

import argparse
import warnings
from collections.abc import Iterator

from coverage_models import DISCRETE, RARE_EVENTS, WITH_DENSITIES, WITHOUT_EVIDENCE, Model

from hornbook import Prolog

SAMPLES = 1000
METHODS = {
    "": "Forward",
    "rejection_": "Rejection",
    "lw_": "Weighting",
    "particle_": "Particles",
    "mh_": "MH",
    "gibbs_": "Gibbs",
}


def goal_of(model: Model, prefix: str) -> str:
    evidence = f"[{model.evidence}]" if prefix == "particle_" else f"({model.evidence})"
    arguments = [model.query, *[evidence] * bool(prefix), str(SAMPLES)]
    arguments += [model.argument, "_"] if model.argument else ["_"]
    arguments += ["[]"] * (prefix == "gibbs_")
    return f"mc_{prefix}{'expectation' if model.argument else 'sample'}({', '.join(arguments)})"


def covered(model: Model, goal: str, seeds: int) -> int:
    prolog = Prolog(model.program)
    count = 0
    for seed in range(1, seeds + 1):
        answer = prolog.once(f"set_random(seed({seed})), {goal}")
        assert answer is not None
        low, high = answer.reports[-1]["interval"]
        count += low <= model.truth <= high
    return count


def rows(seeds: int, only: str) -> Iterator[list[str]]:
    yield ["Model", *METHODS.values()]
    yield ["---", *["--:"] * len(METHODS)]
    given = list(METHODS)[1:]
    for models, prefixes in (
        (WITHOUT_EVIDENCE, [""]),
        (DISCRETE, given),
        (WITH_DENSITIES, given[1:]),
    ):
        for model in (model for model in models if only in model.name):
            counts = {prefix: covered(model, goal_of(model, prefix), seeds) for prefix in prefixes}
            yield [model.name, *(str(counts.get(prefix, "")) for prefix in METHODS)]
    yield []
    yield ["Rare event", "Probability", "`posterior_prob/3`"]
    yield ["---", "--:", "--:"]
    for model in (model for model in RARE_EVENTS if only in model.name):
        count = covered(model, f"posterior_prob({model.query}, true, _)", seeds)
        yield [model.name, f"{model.truth:.1e}", str(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="the manual's table has 200")
    parser.add_argument("--only", default="", help="a word in the name of the models to run")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for row in rows(arguments.seeds, arguments.only):
        print(f"| {' | '.join(row)} |" if row else "", flush=True)


if __name__ == "__main__":
    main()
