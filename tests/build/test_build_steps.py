import hashlib
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from buildtools import cache, site, vendor
from buildtools.commands import BuildError
from buildtools.server import SiteServer


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")


def folder_with(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def names_in(folder):
    return [file.relative_to(folder).as_posix() for file in cache.files_under(folder)]


@pytest.fixture
def mirror(tmp_path):
    files = {"top.whl": "top", "base.whl": "base", "index.html": "page"}
    with SiteServer(folder_with(tmp_path / "mirror", files), path="full") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.url
        server.shutdown()


def locked(name, content, depends=()):
    sha256 = hashlib.sha256(content.encode()).hexdigest()
    return {"name": name, "file_name": f"{name}.whl", "sha256": sha256, "depends": list(depends)}


def test_builds_side_by_side_do_a_step_once():
    calls = []
    with ThreadPoolExecutor(4) as builds:
        results = set(builds.map(lambda _: cache.cached("step", "key", calls.append), range(4)))
    assert len(calls) == len(results) == 1


def test_a_step_that_fails_leaves_no_result():
    def fail(folder):
        (folder / "half").touch()
        raise BuildError("failed")

    with pytest.raises(BuildError):
        cache.cached("step", "key", fail)
    assert names_in(cache.cached("step", "key", lambda f: (f / "whole").touch())) == ["whole"]


def test_a_digest_follows_names_and_contents_but_not_bytecode(tmp_path):
    source = folder_with(tmp_path / "source", {"a.py": "1"})
    first = cache.digest(source)
    assert cache.digest(folder_with(source, {"__pycache__/a.pyc": ""})) == first
    changed = cache.digest(folder_with(source, {"a.py": "2"}))
    (source / "a.py").rename(source / "b.py")
    assert len({first, changed, cache.digest(source)}) == 3


def test_publishing_replaces_an_earlier_site_and_keeps_what_was_added_to_it(tmp_path):
    release = {"service-worker.js": "", "runtime/1/pyodide.mjs": ""}
    target = folder_with(tmp_path / "dist", {**release, "assets/old.js": "", "CNAME": ""})
    site.publish(folder_with(tmp_path / "new", {**release, "assets/new.js": ""}), target)
    assert set(names_in(target)) == {*release, "assets/new.js", "CNAME"}


def test_publishing_refuses_a_folder_of_other_files(tmp_path):
    target = folder_with(tmp_path / "thesis", {"assets/figure.svg": "", "index.html": "mine"})
    with pytest.raises(BuildError, match="something other than a built site"):
        site.publish(folder_with(tmp_path / "new", {"index.html": ""}), target)
    assert (target / "index.html").read_text() == "mine"


def test_the_server_leads_from_its_root_to_the_site(mirror):
    with urllib.request.urlopen(mirror.removesuffix("full/")) as response:
        assert (response.url, response.read()) == (mirror, b"page")


def test_vendoring_fetches_a_package_with_those_it_needs_but_not_our_own(mirror):
    packages = {
        "top": locked("top", "top", ["base", "numpy"]),
        "base": locked("base", "base"),
        "numpy": locked("numpy", ""),
    }
    files = vendor.download(["Top"], packages, mirror, have={"numpy"})
    assert sorted(file.read_text() for file in files) == ["base", "top"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("top", "top.whl does not match the checksum"),
        ("absent", "absent.whl could not be downloaded"),
        ("scipi", "no package named scipi"),
    ],
)
def test_vendoring_says_why_it_cannot(mirror, name, message):
    packages = {"top": locked("top", "another text"), "absent": locked("absent", "")}
    with pytest.raises(BuildError, match=message):
        vendor.download([name], packages, mirror, have=set())
