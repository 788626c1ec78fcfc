import pytest

from hornbook.prolog.loader import Source
from models import Loaded


def diagnostics(text):
    return Loaded("").loader.load([Source("model", text)])


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("a:0.7 ; b:0.6.", "add up to 1.3"),
        ("a:1.5.", "from 0 to 1"),
        ("a: -0.1.", "from 0 to 1"),
        ("a:0.5 ; b.", "b has no probability"),
        ("f(X):gausian(X, 0, 1).", "neither a probability nor a known distribution"),
        ("f(_X):gaussian(0, 1).", "first argument"),
        ("t(0.5)::a.", "learnt"),
        ("x ~ wobbly(1).", "not a known distribution"),
        ("map_query a.", "before a clause with probabilities"),
        (":- set_pita(deep, 3).", "no setting deep"),
        (":- set_pita(depth, -1).", "at least 1"),
        (":- use_module(library(phil)).", "no library(phil)"),
    ],
)
def test_a_bad_clause_is_reported_at_its_line(clause, words):
    [problem] = [d for d in diagnostics(f"fine:0.5.\n{clause}\n") if d.severity == "error"]
    assert words in problem.message and problem.place.line == 2


def test_heads_that_exceed_one_only_at_run_time_name_their_clause():
    problem = Loaded("\na(P):P ; b(P):P.").error("prob(a(0.7), _)")
    assert "1.4" in problem.message and problem.place.line == 2


def test_impossible_evidence_is_cut_down_to_a_smallest_conflict():
    model = Loaded("a:0.5.\nb:0.5.\nc:0.5.\nd :- a, b.")
    message = model.error("prob(c, (c, d, b, \\+ a), _)").message
    assert "d (line 4) and \\+a (line 1) are never true together" in message


def test_a_cycle_through_negation_is_shown_with_its_lines():
    model = Loaded("on:0.6.\nheat :- on, \\+ warm.\nhot :- heat.\nwarm :- hot.")
    problem = model.error("prob(heat, _)")
    assert (
        "needs \\+ warm (line 2), which needs hot (line 4), which needs heat (line 2)"
        in problem.message
    )
    assert problem.place.line == 2


def test_a_cycle_through_negation_that_every_world_breaks_is_no_error():
    model = Loaded("c:0.3.\np :- c, \\+ q.\nq :- \\+ c, \\+ p.")
    assert model.ask("prob(p, X)") == pytest.approx(0.3)


def test_a_continuous_variable_offers_the_sampling_query():
    model = Loaded("a:0.5.\nh(X):gaussian(X, 0, 1).\ntall :- h(X), X > 1.")
    problem = model.error("prob(tall, a, _)")
    assert "posterior_prob(tall, a, P)" in problem.message and problem.place.line == 2


def test_a_diagram_past_its_limit_offers_the_sampling_query_and_shows_progress():
    model = Loaded(
        "e(_, _):0.5.\n"
        "clique :- between(1, 14, A), between(1, A, B), between(1, B, C), A > B, B > C,"
        " e(A, B), e(B, C), e(A, C).",
        node_limit=6_000,
    )
    problem = model.error("prob(clique, _)")
    assert "6,000 nodes" in problem.message and "mc_sample(clique, 10000, P)" in problem.message
    assert problem.place.line == 1
    assert {report["label"] for report in model.reports} == {"Finding proofs", "Compiling"}


def test_endless_proofs_end_in_advice():
    model = Loaded("h(_):0.5.\nf(N) :- h(N).\nf(N) :- M is N + 1, f(M).", node_limit=5_000)
    assert "depth_bound" in model.error("prob(f(0), _)").message


def test_a_change_of_state_is_refused():
    assert "mc_sample(b" in Loaded("a:0.5.\nb :- a, assertz(c).").error("prob(b, _)").message


def test_stop_in_mid_compilation_leaves_the_program_as_it_was():
    model = Loaded("a:0.5.\nb(_):0.5 :- a.\nq :- between(1, 9, N), b(N).")

    def stop(_report):
        raise KeyboardInterrupt

    model.machine.reporter = stop
    with pytest.raises(KeyboardInterrupt):
        model.ask("prob(q, do(a), _)")
    model.machine.reporter = model.reports.append
    assert model.ask("prob(a, X)") == 0.5
    assert model.reports[-1]["type"] == "probability"


def test_a_model_in_several_cells_has_its_lines_named_with_their_cells():
    model = Loaded("a:0.5.")
    model.loader.load([Source("other", "b:0.5 :- a.")])
    message = model.error("prob(a, (b, \\+ a), _)").message
    assert "b (other, line 1) and \\+a (model, line 1)" in message
