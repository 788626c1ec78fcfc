"""What the page shows without the engine, worked out beforehand: help and the gallery's outputs."""

import json
import shutil
from pathlib import Path

from buildtools.cache import cached, digest
from buildtools.commands import ROOT, announce, run
from buildtools.runtime import Runtime

_SCRIPT = Path(__file__).with_name("record.js")
_FORMAT = [_SCRIPT, *(ROOT / "web/notebook" / name for name in ("kept.js", "provenance.js"))]


def record(runtime: Runtime, afresh: bool) -> list[Path]:
    """JSON files for the site. Unless `afresh`, a notebook runs again only when it has changed."""
    [engine] = [file for file in runtime.startup if file.name.startswith("hornbook-")]
    gallery = _gallery(runtime, digest(*_FORMAT, engine if afresh else ""))

    def make(folder: Path) -> None:
        _run(runtime, [{"target": folder / "reference.json"}])

    reference = cached("reference", digest(engine, _SCRIPT), make)
    return [*reference.iterdir(), *sorted(gallery.glob("*/*.json"))]


def _gallery(runtime: Runtime, key: str) -> Path:
    notebooks = sorted((ROOT / "examples").glob("*.swinb"))

    def make(folder: Path) -> None:
        jobs = []
        for notebook in notebooks:
            path = f"{digest(key, notebook)}/outputs-{notebook.stem}.json"
            earlier = next(folder.parent.glob(f"*/{path}"), None)
            (folder / path).parent.mkdir()
            if earlier:
                shutil.copyfile(earlier, folder / path)
            else:
                jobs.append({"notebook": notebook, "target": folder / path})
        if jobs:
            announce(f"Running {len(jobs)} of the gallery's notebooks")
            _run(runtime, jobs)

    return cached("gallery", digest(key, *notebooks), make)


def _run(runtime: Runtime, jobs: list[dict[str, Path]]) -> None:
    packs = [file for file in runtime.startup if file.suffix == ".pack"]
    [library] = [pack for pack in packs if pack.stem == "python_stdlib"]
    packages = [*(pack for pack in packs if pack != library), *runtime.offline]
    run("node", _SCRIPT, json.dumps(jobs, default=str), library.with_suffix(".zip"), *packages)
