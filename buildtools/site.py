"""Bundles a page with the runtime into a folder that any static host can serve."""

import base64
import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from buildtools.cache import cached, digest, files_under, lock
from buildtools.commands import ROOT, BuildError, announce, run
from buildtools.runtime import Runtime

WEB = ROOT / "web"
_SERVICE_WORKER = "service-worker.js"
_MANIFEST = '<script type="application/json" id="runtime">{}</script></head>'


def build(runtime: Runtime, page: Path = WEB, recorded: Sequence[Path] = ()) -> Path:
    """Build the site whose index.html is in `page`. The result must not be changed."""
    files = [*runtime.startup, *runtime.offline, *runtime.vendored]
    # A folder named by the file's content lets a browser keep it across releases.
    hosted = {file.name: f"runtime/{digest(file)}/{file.name}" for file in files}
    hosted |= {file.name: f"assets/{digest(file)}/{file.name}" for file in recorded}
    startup = [file.name for file in runtime.startup]
    manifest = json.dumps(
        {"distribution": runtime.distribution, "hosted": hosted, "startup": startup}
    ).replace("<", "\\u003c")
    bundle = _bundle(page)

    def make(folder: Path) -> None:
        shutil.copytree(bundle, folder, dirs_exist_ok=True)
        index = (bundle / "index.html").read_text(encoding="utf-8")
        index = index.replace("</head>", _MANIFEST.format(manifest), 1)
        (folder / "index.html").write_text(index, encoding="utf-8")
        for file in [*files, *recorded]:
            (folder / hosted[file.name]).parent.mkdir(parents=True)
            shutil.copyfile(file, folder / hosted[file.name])
        write_service_worker(folder, [hosted[file.name] for file in runtime.vendored])

    return cached(f"site-{page.name}", digest(manifest, bundle.name, Path(__file__)), make)


def _bundle(page: Path) -> Path:
    """The page's scripts and styles. They name no file of the runtime, so outlast its changes."""

    def make(folder: Path) -> None:
        announce("Bundling the page")
        vite = ROOT / "node_modules/vite/bin/vite.js"
        run("node", vite, "build", page, "--config", ROOT / "vite.config.js", "--outDir", folder)

    folders = sorted({WEB, page, ROOT / "examples", ROOT / "docs"})
    sources = [file for folder in folders for file in files_under(folder) if file.suffix != ".py"]
    names = [file.relative_to(ROOT).as_posix() for file in sources]
    key = digest(*names, *sources, ROOT / "package-lock.json", ROOT / "vite.config.js")
    return cached(f"bundle-{page.name}", key, make)


def write_service_worker(site: Path, optional: list[str]) -> None:
    """Write the service worker with the list of the site's files at its top."""
    paths = [file.relative_to(site).as_posix() for file in files_under(site)]
    left_out = {_SERVICE_WORKER, *optional}
    files = {path: _integrity(site / path) for path in paths if path not in left_out}
    release = {"version": digest(json.dumps(files)), "files": files, "optional": optional}
    source = (WEB / "offline" / _SERVICE_WORKER).read_text(encoding="utf-8")
    text = f"const RELEASE = {json.dumps(release)};\n\n{source}"
    (site / _SERVICE_WORKER).write_text(text, encoding="utf-8")


def publish(site: Path, target: Path) -> None:
    """Copy a built site to `target`, in place of an earlier one but of nothing else."""
    with lock("publish"):
        if target.exists():
            if not target.is_dir() or (any(target.iterdir()) and not _is_a_site(target)):
                raise BuildError(f"{target} holds something other than a built site; it was kept.")
            for part in ("assets", "runtime"):
                shutil.rmtree(target / part, ignore_errors=True)
        shutil.copytree(site, target, dirs_exist_ok=True)


def _is_a_site(folder: Path) -> bool:
    return (folder / _SERVICE_WORKER).is_file() and any(folder.glob("runtime/*/pyodide.mjs"))


def _integrity(file: Path) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(file.read_bytes()).digest()).decode()
