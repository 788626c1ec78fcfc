"""Time sampling in Chromium on one worker, beside cplint on native SWI-Prolog and on swipl-wasm.

    python3 benchmarks/sampling.py PEERS [--untuned] [--only WORD] [--seconds S]

PEERS holds checkouts of friguzzi/cplint, friguzzi/matrix and friguzzi/swish, under those names.
`--untuned` runs six other models, to which the engine was not tuned.
Only the query is timed; for Hornbook that includes compiling. A peer's run that would outlast
`--seconds` is made with fewer samples and scaled up in proportion, and is marked with a star.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from browser import Browser, BrowserError
from sampling_models import EXAMPLES, NOTEBOOKS, UNTUNED, Case, program_of

LIBRARIES = ("cplint", "matrix")
PATIENCE = 60  # seconds, after which a single run is given up
_OUR_SECONDS = 15  # our time is far from proportional to the count, so it is seldom scaled


class Timing(NamedTuple):
    seconds: float
    scaled: bool = False

    def __str__(self) -> str:
        milliseconds = 1000 * self.seconds
        return f"{milliseconds:,.{int(milliseconds < 10)}f}{'*' * self.scaled}"


class Row(NamedTuple):
    case: Case
    samples: int
    ours: Timing
    native: Timing
    wasm: Timing | None  # at the small count only
    effective_rate: float | None

    def __str__(self) -> str:
        peers = (self.native, self.wasm)
        ratios = [f"{peer.seconds / self.ours.seconds:,.1f}" if peer else "" for peer in peers]
        rate = f"{self.effective_rate:,.0f}" if self.effective_rate else ""
        timings = [str(timing or "") for timing in (self.ours, *peers)]
        cells = [self.case.model, self.case.method, f"{self.samples:,}", *timings, *ratios, rate]
        return f"| {' | '.join(cells)} |"


def timed(case: Case, samples: int) -> str:
    goal = case.goal.format(n=samples)
    return f'get_time(_T0), {goal}, get_time(_T1), _T is _T1 - _T0, format("took ~6f~n", [_T])'


def seconds_in(output: str) -> float:
    found = re.search(r"took ([\d.]+)", output)
    if found is None:
        raise BrowserError(f"the query gave no answer: {output[-500:]}")
    return max(float(found[1]), 1e-6)


def at_each_count(
    case: Case, run: Callable[[int], float], allowed: float, growth: int = 6
) -> list[Timing]:
    """Time a case at its small count, and at as much of its large count as time allows."""
    small, large = case.counts
    first = seconds = run(samples := small)
    while samples < large and seconds < allowed / 2:
        # In steps, since cplint's time grows faster than the count on some models.
        samples = int(samples * min(allowed / seconds, growth))
        samples = large if 2 * samples > large else samples
        seconds = run(samples)
    return [Timing(first), Timing(seconds * large / samples, samples < large)]


class Systems:
    def __init__(self, browser: Browser, peers: Path, allowed: float) -> None:
        self.browser = browser
        self.peers = peers
        self.allowed = allowed
        self.effective: dict[int, float] = {}  # samples a second, by the count that was run

    def ours(self, case: Case, program: str, samples: int) -> float:
        events = self.browser.query(program, timed(case, samples), seconds=PATIENCE)
        seconds = seconds_in(str(events))
        for estimate in _dicts_in(events):
            if estimate.get("effectiveSamples"):
                self.effective[samples] = estimate["effectiveSamples"] / seconds
        return seconds

    def native(self, case: Case, program: str, samples: int) -> float:
        path = ":".join(str(self.peers / name / "prolog") for name in LIBRARIES)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "model.pl")
            file.write_text(program, encoding="utf-8")
            goals = ["-g", _warm_up(case), "-g", timed(case, samples), "-t", "halt"]
            done = subprocess.run(
                ["swipl", "-p", f"library={path}", *goals, str(file)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=PATIENCE,
            )
        return seconds_in(done.stdout + done.stderr)

    def wasm(self, case: Case, samples: int) -> float:
        return seconds_in(self.browser.swipl("", timed(case, samples), seconds=PATIENCE).output)

    def rows(self, case: Case) -> list[Row]:
        program = program_of(case, self.peers / "swish")
        self.effective.clear()
        ours = at_each_count(case, lambda n: self.ours(case, program, n), _OUR_SECONDS, 1000)
        native = at_each_count(case, lambda n: self.native(case, program, n), self.allowed)
        paths = "".join(f":- asserta(user:file_search_path(library,'/{n}')).\n" for n in LIBRARIES)
        folders = {f"/{name}": self.peers / name / "prolog" for name in LIBRARIES}
        self.browser.swipl(paths + program, _warm_up(case), folders=folders)
        wasm = [Timing(self.wasm(case, case.counts[0])), None]
        rates = [self.effective.get(n) for n in (case.counts[0], max(self.effective, default=0))]
        columns = zip(case.counts, ours, native, wasm, rates, strict=True)
        return [Row(case, *fields) for fields in columns]


def _warm_up(case: Case) -> str:
    """Lets cplint load what it loads on first use."""
    return f"\\+ \\+ ignore(catch(({case.goal.format(n=3)}), _, true))"


def _dicts_in(data: Any) -> list[dict[str, Any]]:
    if isinstance(data, dict):
        return [data, *_dicts_in(list(data.values()))]
    return [found for item in data for found in _dicts_in(item)] if isinstance(data, list) else []


def summary(rows: list[Row]) -> str:
    rows = [row for row in rows if row.case not in NOTEBOOKS]
    large = [row for row in rows if row.samples == row.case.counts[-1]]
    if not large:
        return ""
    mean = statistics.geometric_mean(row.native.seconds / row.ours.seconds for row in large)
    slower = [
        f"{row.case.model} ({row.case.method}, {row.samples:,})"
        for row in rows
        if row.wasm and row.ours.seconds > row.wasm.seconds
    ]
    return (
        f"\nGeometric mean against native cplint at the larger count, over the {len(large)} queries"
        f" on cplint's examples: {mean:.1f} times.\n"
        f"Slower than cplint on swipl-wasm: {', '.join(slower) or 'none'}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peers", type=Path)
    parser.add_argument("--only", default="", help="a word in the model's name or the method's")
    parser.add_argument("--seconds", type=float, default=0.3, help="the longest run of a peer")
    parser.add_argument("--untuned", action="store_true")
    options = parser.parse_args()
    cases = UNTUNED if options.untuned else NOTEBOOKS + EXAMPLES
    cases = [case for case in cases if options.only in f"{case.model} {case.method}"]
    rows: list[Row] = []
    with Browser() as browser:
        warm_up = "mc_lw_sample(a,(b,{1=:=2*Y},c(Y)),2000,_), mc_mh_sample(a,b,2000,_)"
        warm_up += ", length(L,2), maplist(=(a),L), member(_,L)"  # libraries are read once
        browser.query("a:0.5.\nb:0.2.\nc(Y):gaussian(Y,0,1).", warm_up)
        systems = Systems(browser, options.peers.resolve(), options.seconds)
        print(
            "| Model | Method | Samples | Hornbook, ms | cplint native, ms | cplint wasm, ms"
            " | Times native | Times wasm | Effective samples a second |"
        )
        print("|---|---|" + "--:|" * 7)
        for case in cases:
            for row in systems.rows(case):
                rows.append(row)
                print(row, flush=True)
    print(summary(rows))


if __name__ == "__main__":
    main()
