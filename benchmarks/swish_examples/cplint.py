"""Asks cplint on native SWI-Prolog, one process at a time, and keeps its answers on disk.

Only its exact inference and its forward and rejection sampling are used: its weighting and its
chains cannot be trusted. To be sampled, a program for exact inference gets the sampler's preamble.
"""

import hashlib
import os
import platform
import re
import select
import subprocess
import tempfile
import time
from pathlib import Path

from hornbook.terms.reader import read_term
from hornbook.terms.term import String, Term, list_items
from hornbook.terms.writer import format_term

from .claims import Question, texts

SAMPLES = 10_000
SECONDS = 1.0  # of processor time, after which no new block of samples is begun
_PATIENCE_SECONDS = 15
_MOST_ANSWERS = 50

Samples = dict[tuple[str, ...], int]


def for_the_sampler(program: str) -> str:
    exact = "(?:pita|pitaind|viterbi|kbest)"
    program = re.sub(rf"library\({exact}\)", "library(mcintyre)", program)
    program = re.sub(rf"(?m)^:-\s*{exact}\s*\.", ":- mc.", program)
    return re.sub(r"(?m)^:-\s*action\b", ":- mcaction", program)


def without_r(program: str) -> str:
    return re.sub(r"(?m)^:-\s*use_module\(library\(cplint_r\)\)\s*\.", "", program)


class Cplint:
    def __init__(self, checkouts: list[Path], cache: Path) -> None:
        self._libraries = [f"library={folder.resolve() / 'prolog'}" for folder in checkouts]
        native = Path("lib") / f"{platform.machine()}-{platform.system().lower()}"
        self._libraries += [f"foreign={folder.resolve() / native}" for folder in checkouts]
        self._cache = cache
        self._folder = tempfile.TemporaryDirectory()
        self._process: subprocess.Popen[bytes] | None = None
        self._program = ""
        cache.mkdir(parents=True, exist_ok=True)

    def samples(self, program: str, question: Question) -> Samples:
        """How many worlds gave each list of answers. Empty if cplint cannot say."""
        query = question.query if question.all_answers else f"once(({question.query}))"
        request = (
            f"draw(({query}), ({question.evidence or 'true'}), ({question.argument}), "
            f"{SAMPLES}, {SECONDS}).\n"
        )
        found: Samples = {}
        for block in self._results(for_the_sampler(program), request, "block "):
            for _, answers, count in list_items(block):
                key = texts(list_items(answers))
                found[key] = found.get(key, 0) + count
        return found

    def answers(self, program: str, query: str) -> list[dict[str, Term]]:
        """The atoms and numbers that each of a query's first answers binds. Empty if none."""
        request = f"solve({format_term(String(query), quoted=True)}, {_MOST_ANSWERS}).\n"
        answers = self._results(program, request, "answer ")
        return [{name: value for _, name, value in list_items(answer)} for answer in answers]

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _results(self, program: str, request: str, label: str) -> list[Term]:
        path = self._cache / hashlib.sha256((request + program).encode()).hexdigest()
        if not path.exists():
            path.write_text("\n".join(self._ask(program, request)), encoding="utf-8")
        lines = path.read_text(encoding="utf-8").split("\n")
        if "unusable" in lines:
            return []
        return [
            read_term(line.removeprefix(label)).term for line in lines if line.startswith(label)
        ]

    def _ask(self, program: str, request: str) -> list[str]:
        """The whole lines that the driver prints before it is done, or before patience ends."""
        process = self._started(program)
        assert process.stdin and process.stdout
        os.write(process.stdin.fileno(), request.encode())
        printed, deadline = b"", time.monotonic() + _PATIENCE_SECONDS
        while not printed.endswith(b"done\n"):
            ready = select.select([process.stdout], [], [], max(deadline - time.monotonic(), 0))[0]
            if not ready or not (chunk := os.read(process.stdout.fileno(), 1 << 20)):
                self.close()
                break
            printed += chunk
        lines = printed.decode(errors="replace").split("\n")[:-1]
        if "unusable" in lines:
            self.close()  # an error may have left an intervention in place
        return lines

    def _started(self, program: str) -> "subprocess.Popen[bytes]":
        if self._process is None or program != self._program:
            self.close()
            path = Path(self._folder.name) / "program.pl"
            path.write_text(without_r(program) + "\n", encoding="utf-8")
            paths = [part for library in self._libraries for part in ("-p", library)]
            driver = Path(__file__).with_name("draw.pl")
            self._program, self._process = (
                program,
                subprocess.Popen(
                    ["swipl", *paths, "-g", f"draw:serve('{path}')", "-t", "halt", str(driver)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    cwd=self._folder.name,
                ),
            )
        return self._process
