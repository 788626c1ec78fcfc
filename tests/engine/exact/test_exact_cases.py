import pytest

from hornbook.prolog.loader import Source
from models import Loaded, checks, run_check

LARGE = ["counting", "noisy_or", "smoothing", "viterbi"]
PATTERNS = ["exact_*.pl", "right_bar*", "right_exclusive*", *[f"large_{n}.pl" for n in LARGE]]


@pytest.mark.parametrize(("text", "check"), [c for p in PATTERNS for c in checks(p)])
def test_a_case_gives_its_known_answer(text, check):
    program = Loaded("")
    program.loader.load([Source("model", text)])  # a case about an error may report it here too
    run_check(program, check)
