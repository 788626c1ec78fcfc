import pytest

from models import Loaded, checks, run_check

PATTERNS = [
    "sample_*.pl",
    "right_positive_*.pl",
    "right_chain_*.pl",
    "right_rare_*.pl",
    "right_weighting_*.pl",
    "hard_rare_event.pl",
]


@pytest.mark.parametrize(("text", "check"), [c for p in PATTERNS for c in checks(p)])
def test_a_known_answer_is_met(text, check):
    run_check(Loaded(text), check)
