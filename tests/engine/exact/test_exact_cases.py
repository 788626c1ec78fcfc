import pytest

from models import Loaded, checks, run_check


@pytest.mark.parametrize(("text", "check"), checks("exact_*.pl"))
def test_a_case_gives_its_known_answer(text, check):
    run_check(Loaded(text), check)
