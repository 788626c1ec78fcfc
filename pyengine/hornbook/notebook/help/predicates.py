"""Help on every predicate, from its docstring or its comment."""

import re

from ...prolog.catalogue import Documented, Library, everything_documented
from ...prolog.modes import Key
from ...prolog.registry import BUILTINS, Builtin
from ..display.stream import Item
from ..programs import register_predicates

_TOPICS = {"inference.exact": "exact inference", "inference": "sampling", "model": "models"}
# Words that someone may search for, and which the help of these predicates does not use.
_KEYWORDS = {
    r"mc_(mh|gibbs)_.*|posterior.*": "mcmc markov chain monte carlo",
    r"mc_particle_.*": "smc sequential monte carlo filter",
    r"mc_lw_.*": "importance sampling",
    r"mc_.*": "sampler simulate monte carlo",
    r"mc_.*expectation|exact_expectation": "average expected value",
    r"posterior.*": "bayesian fit hmc",
    r"prob|marginals?": "conditional marginal inference",
    r"map|viterbi": "mpe most probable explanation",
    r"learn|induce.*": "train fit em",
    r"dt_solve": "decision utility",
    r"sweep|tornado|why": "sensitivity what-if",
    r"parameters": "slider input",
    r"bar|argbar|histogram|densit(y|ies)|render|draw_.*": "plot chart graph",
}


def predicates() -> list[Item]:
    register_predicates()
    found = [_item(key, *entry) for key, entry in everything_documented().items()]
    public = [item for item in found if not item["name"].startswith("$")]
    return sorted(public, key=lambda item: (item["topic"], item["name"], item["arity"]))


def _item(key: Key, documented: Documented, library: Library | None) -> Item:
    keywords = " ".join(words for names, words in _KEYWORDS.items() if re.fullmatch(names, key[0]))
    return ({"keywords": keywords} if keywords else {}) | {
        "name": key[0],
        "arity": key[1],
        "signature": documented.declaration.signature,
        "doc": " ".join(documented.text.split()),
        "topic": library.name if library else _topic(BUILTINS[key]),
    }


def _topic(builtin: Builtin) -> str:
    module = builtin.function.__module__.removeprefix("hornbook.")
    topics = (topic for package, topic in _TOPICS.items() if module.startswith(package))
    return next(topics, module.rpartition(".")[2])
