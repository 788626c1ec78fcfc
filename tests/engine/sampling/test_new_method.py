"""A method is one new file."""

import subprocess
import sys

METHOD = """
from hornbook.inference.methods.method import Method


class Patient(Method):
    name = "patient sampling"
    prefix = "mc_patient"

    def sampler(self):
        from hornbook.inference.drivers.chains import Chaining

        return Chaining(attempts=9)


METHOD = Patient()
"""
SCRIPT = """
import sys
from hornbook.inference import methods
methods.__path__.append(sys.argv[1])
from hornbook import Prolog
answer = Prolog("a:0.5. b:0.5.", seed=1).once("mc_patient_sample(a, (a ; b), 900, P)")
print(answer.reports[0]["method"], *answer.reports[0]["interval"], sep=",")
"""


def test_a_file_in_the_folder_of_methods_gets_its_predicates(tmp_path):
    (tmp_path / "patient.py").write_text(METHOD)
    command = [sys.executable, "-c", SCRIPT, str(tmp_path)]
    name, low, high = subprocess.check_output(command, text=True).split(",")
    assert name == "patient sampling"
    assert abs((float(low) + float(high)) / 2 - 2 / 3) < 1.15 * (float(high) - float(low))
