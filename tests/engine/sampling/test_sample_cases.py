import pytest

from models import Loaded, checks, run_check


@pytest.mark.parametrize(("text", "check"), checks("sample_*.pl"))
def test_a_known_answer_is_met(text, check):
    run_check(Loaded(text), check)
