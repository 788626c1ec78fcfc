#!/usr/bin/env python3
"""Build, serve and test Hornbook. Given Python and Node.js, it installs whatever else it needs."""

import argparse
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("build.py: Python 3.11 or later is needed.")

from buildtools import checks, recording, runtime, server, site
from buildtools.commands import ROOT, BuildError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        default="build",
        choices=["build", "serve", "test", "lint"],
        help="write the site (the default), serve it on loopback, run all tests, or check style",
    )
    add("--out", type=Path, default=ROOT / "dist", metavar="FOLDER", help="build: where to write")
    add("--port", type=int, help="serve: 8000 if it is free, by default")
    add("--path", default="/", help="serve: the sub-path to serve the site at")
    add(
        "--vendor",
        nargs="+",
        default=[],
        metavar="PACKAGE",
        help="copy these packages of Pyodide's distribution, and those they need, into the site",
    )
    add(
        "--distribution",
        metavar="URL",
        help="a mirror of Pyodide's distribution, for --vendor and for the page",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if arguments.command == "test":
        checks.test()
    elif arguments.command == "lint":
        checks.lint()
    else:
        python = runtime.build(arguments.vendor, arguments.distribution)
        recorded = recording.record(python, afresh=arguments.command == "build")
        built = site.build(python, recorded=recorded)
        if arguments.command == "serve":
            server.serve(built, arguments.port, arguments.path)
        else:
            site.publish(built, arguments.out)
            print(f"The site is in {arguments.out}")


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(f"build.py: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
