"""The sampling benchmark's queries, on models read from a checkout of friguzzi/swish."""

import html
import re
from pathlib import Path
from typing import NamedTuple

COUNTS = (1000, 100_000)


class Case(NamedTuple):
    model: str
    file: str
    method: str
    goal: str  # with {n} for the number of samples; it binds X or, to a long result, _X
    counts: tuple[int, ...] = COUNTS


_TOSSES = "previous_tosses([[h,t,h,h,t],[h],[t,h,h,h],[h,h,t]])"
_READINGS = "[kf_o(1,-0.13),kf_o(2,-1.18),kf_o(3,-3.21),kf_o(4,-4.59)]"

NOTEBOOKS = [
    Case(
        "coin bag",
        "figaro_coin_bag.swinb",
        "weighting",
        f"mc_lw_expectation(fairProb(P),{_TOSSES},{{n}},P,X)",
        (1000, 500_000),
    ),
    Case(
        "product success",
        "figaro_product.swinb",
        "forward",
        "mc_expectation(numberBuy(0.9,0.5,100,N),{n},N,X)",
        (100, 50_000),
    ),
]

EXAMPLES = [
    Case(*fields)
    for fields in (
        (
            "Bayesian network",
            "alarm.pl",
            "rejection",
            "mc_rejection_sample(burg(t),alarm(t),{n},X)",
        ),
        ("Bayesian network", "alarm.pl", "Gibbs", "mc_gibbs_sample(burg(t),alarm(t),{n},X,[])"),
        ("HMM", "hmm.pl", "forward", "mc_sample(hmm([a,c]),{n},X)"),
        ("Markov chain", "markov_chain.pl", "forward", "mc_sample(reach(s0,0,s3),{n},X)"),
        ("Gaussian mixture", "gaussian_mixture.pl", "forward", "mc_expectation(mix(V),{n},V,X)"),
        (
            "Gaussian mixture",
            "gaussian_mixture.pl",
            "Metropolis-Hastings",
            "mc_mh_expectation(mix(V),(mix(Y),Y>2),{n},V,X,[])",
        ),
        (
            "Kalman filter",
            "kalman_filter.pl",
            "weighting",
            "mc_lw_expectation(kf_fin(1,_,T),kf_fin(1,[2.5],_),{n},T,X)",
        ),
        (
            "Kalman filter",
            "kalman_filter.pl",
            "particles",
            f"mc_particle_sample_arg(kf_fin(4,T),{_READINGS},{{n}},T,_X)",
        ),
        ("left-corner grammar", "plcg.pl", "forward", "mc_sample(plc([a,b]),{n},X)"),
        ("generating grammar", "slp_pcfg.pl", "forward", "mc_sample_arg_first(s(S),{n},S,_X)"),
        ("random graph", "barabasiGraph.pl", "forward", "mc_sample(path(1,3),{n},X)"),
        (
            "Dirichlet process",
            "dirichlet_process.pl",
            "forward",
            "mc_expectation(dp_value(1,10.0,V),{n},V,X)",
        ),
        (
            "Indian GPA",
            "indian_gpa.pl",
            "weighting",
            "mc_lw_sample(nation(a),student_gpa(4.0),{n},X)",
        ),
        (
            "mean of a Gaussian",
            "gauss_mean_est.pl",
            "weighting",
            "mc_lw_expectation(val(0,V),(val(1,9),val(2,8)),{n},V,X)",
        ),
        (
            "random arithmetic",
            "arithm.pl",
            "Metropolis-Hastings",
            "mc_mh_sample(eval(2,4),eval(1,3),{n},X,[])",
        ),
        ("urn", "nballs.pl", "forward", "mc_sample((drawn(1,1),material(1,wood)),{n},X)"),
        ("coupon collector", "coupon.pl", "forward", "mc_expectation(coupons(5,T),{n},T,X)"),
        ("truel", "truel.pl", "forward", "mc_sample(survives_action(a,[a,b,c],0,b),{n},X)"),
    )
]

# Chosen before they were timed, and never used to tune the engine.
UNTUNED = [
    Case("blood type", "bloodtype.pl", "forward", "mc_sample(bloodtype(p,a),{n},X)"),
    Case("epidemic", "epidemic.pl", "forward", "mc_sample(pandemic,{n},X)"),
    Case("Bitcoin attack", "bitcoin_attack.pl", "forward", "mc_sample(success_poisson,{n},X)"),
    Case("dice", "dice.pl", "forward", "mc_sample(on(2,1),{n},X)"),
    Case(
        "h-index", "h_index.pl", "forward", "mc_expectation(h_index(200,10,H),{n},H,X)", (20, 2000)
    ),
    Case("hierarchical HMM", "hhmm.pl", "forward", "mc_sample(ok,{n},X)"),
]


def program_of(case: Case, swish: Path) -> str:
    """The model as both systems run it: on cplint's sampler, and without its renderers."""
    text = (swish / "examples" / "inference" / case.file).read_text(encoding="utf-8")
    if case.file.endswith(".swinb"):
        cells = re.findall(r'class="nb-cell program" data-background[^>]*>(.*?)</div>', text, re.S)
        text = html.unescape("\n".join(cells))
        text = text.replace("uniform(X,0.0", "uniform_dens(X,0.0")  # cplint has renamed it
    return text.replace("library(pita)", "library(mcintyre)").replace(":- pita.", ":- mc.")
