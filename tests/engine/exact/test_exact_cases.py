import pytest

from hornbook.prolog.loader import Source
from models import Loaded, checks, run_check


@pytest.mark.parametrize(("text", "check"), checks("exact_*.pl"))
def test_a_case_gives_its_known_answer(text, check):
    program = Loaded("")
    program.loader.load([Source("model", text)])  # a case about an error may report it here too
    run_check(program, check)
