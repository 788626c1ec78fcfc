"""The package works when it is installed away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = """
heads:0.5.
both :- heads, heads.
"""
GOAL = "prob(both, P), mc_sample(true, 10, S), sum_list([P, S], Sum), format('sum ~w~n', [Sum])"

pytest.importorskip("hatchling", reason="building the wheel needs hatchling, as build.py installs")


def run(*command, cwd, **environment):
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install_and_run(requirement, folder):
    """Without its site packages, this Python sees only the installed copy and NumPy."""
    target = folder / "installed"
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *options, "-t", target, requirement, cwd=folder)
    (folder / "model.pl").write_text(PROGRAM)
    path = os.pathsep.join([str(target), str(Path(numpy.__file__).parent.parent)])
    command = [sys.executable, "-S", target / "bin/hornbook", "run", "model.pl", "-g", GOAL]
    return run(*command, cwd=folder, PYTHONPATH=path)


def test_the_command_works_from_the_built_wheel(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("hornbook-*-py3-none-any.whl")
    assert "sum 1.5" in install_and_run(wheel, tmp_path)


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a clone")
def test_the_command_works_from_a_git_url(tmp_path):
    assert "sum 1.5" in install_and_run(f"git+{ROOT.as_uri()}", tmp_path)
