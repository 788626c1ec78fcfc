"""Posteriors of stan-dev/posteriordb, with our model of each in posterior_models/."""

import json
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

MODELS = Path(__file__).resolve().parent / "posterior_models"


class Case(NamedTuple):
    data: str
    model: str
    columns: str  # of the data, which become row/N after the row's number
    parameters: dict[str, str]  # posteriordb's name of each, and our goal that binds it to V
    constants: str = ""  # which become given/2

    @property
    def name(self) -> str:
        return f"{self.data}-{self.model}"

    def values(self, database: Path) -> dict[str, Any]:
        return dict(_unzipped(database / "data" / "data" / f"{self.data_file(database)}.json.zip"))

    def data_file(self, database: Path) -> str:
        return str(
            json.loads((database / "posteriors" / f"{self.name}.json").read_text())["data_name"]
        )

    def table(self, database: Path) -> str:
        values = self.values(database)
        columns = [values[name] for name in self.columns.split()]
        rows: list[list[Any]] = [
            [number, *[x for cell in cells for x in (cell if isinstance(cell, list) else [cell])]]
            for number, cells in enumerate(zip(*columns, strict=True), 1)
        ]
        heading: list[Any] = [f"c{i}" for i in range(len(rows[0]))]
        return "\n".join(",".join(map(str, row)) for row in (heading, *rows))

    def program(self, database: Path) -> str:
        values = self.values(database)
        given = [f"given('{name}', {values[name]})." for name in self.constants.split()]
        shown = [f"parameter('{name}', V) :- {goal}." for name, goal in self.parameters.items()]
        return "\n".join([(MODELS / f"{self.model}.pl").read_text(), *given, *shown])

    def reference(self, database: Path) -> dict[str, list[float]]:
        folder = database / "reference_posteriors" / "draws" / "draws"
        chains = _unzipped(folder / f"{self.name}.json.zip")
        return {name: [x for chain in chains for x in chain[name]] for name in self.parameters}


def _unzipped(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(archive.namelist()[0]))


def _scalars(names: str) -> dict[str, str]:
    return {name: f"{name}(V)" for name in names.split()}


def _vector(name: str, length: int, goal: str = "") -> dict[str, str]:
    return {f"{name}[{i}]": f"{goal or name + '('}{i}, V)" for i in range(1, length + 1)}


def _regression(length: int) -> dict[str, str]:
    return _vector("beta", length) | _scalars("sigma")


_MOVES = {"theta1[1]": "move(1, [V, _])", "theta2[1]": "move(2, [V, _])"}
_NES = "partyid7 real_ideo race_adj age_discrete educ1 gender income"
_MESQUITE = "weight diam1 diam2 canopy_height total_height density group"
_RATES = _vector("phi", 2, "rate(u, ") | _vector("lambda", 2, "rate(v, ")
_LINE = "pmualpha psalpha pmubeta psbeta"

CASES = [
    Case("kidiq", "kidscore_interaction", "kid_score mom_hs mom_iq", _regression(4)),
    Case("nes1992", "nes", _NES, _regression(9)),
    Case("earnings", "logearn_interaction", "earn height male", _regression(4)),
    Case("mesquite", "logmesquite", _MESQUITE, _regression(7)),
    Case("sblrc", "blr", "y X", _regression(5)),
    Case("kilpisjarvi_mod", "kilpisjarvi", "x y", _scalars("alpha beta sigma"), _LINE),
    Case("arK", "arK", "y", _scalars("alpha") | _regression(5), "K"),
    Case("arma", "arma11", "y", _scalars("mu phi theta sigma")),
    Case("garch", "garch11", "y", _scalars("mu alpha0 alpha1 beta1"), "sigma1"),
    Case(
        "eight_schools",
        "eight_schools_noncentered",
        "y sigma",
        _scalars("mu tau") | _vector("theta", 8),
    ),
    Case("hmm_example", "hmm_example", "y", _MOVES | _vector("mu", 2)),
    Case("bball_drive_event_0", "hmm_drive_0", "u v", _MOVES | _RATES, "alpha"),
    Case(
        "low_dim_gauss_mix",
        "low_dim_gauss_mix",
        "y",
        _scalars("theta") | _vector("mu", 2) | _vector("sigma", 2),
    ),
    Case("gp_pois_regr", "gp_regr", "x y", _scalars("rho alpha sigma")),
]
