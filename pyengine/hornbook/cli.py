"""The `hornbook` command."""

import argparse
import io
import os
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, cast

from . import __version__
from .inference.parallel import executors
from .notebook.cells import Cell, HornbookError, Notebook, background, with_table_settings
from .notebook.display.stream import Display, diagnostic_item
from .notebook.formats import read_file
from .notebook.session import Session, fresh_seed
from .notebook.tables.reader import ROW_SETTINGS
from .notebook.tables.spelling import MARKS
from .notebook.terminal import JsonLines, Terminal

if TYPE_CHECKING:
    from .notebook.report.document import HtmlReport

_EXIT_STATUS = {"true": 0, "false": 1, "error": 2, "stopped": 130}
_LEARN = Cell("learning", "query", "learn")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(
        _with_report_named(sys.argv[1:] if arguments is None else arguments)
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    terminal = _terminal(options)
    try:
        with _pool(options) as (executor, workers):
            status = 0
            for notebook in _notebooks(options, terminal):
                status = max(status, _run(notebook, Session(executor, workers), options, terminal))
                if status == _EXIT_STATUS["stopped"]:
                    break
            if options.html:
                _write_report(terminal, options)
            elif terminal.is_idle:
                terminal.say("Note: there was no query to run. Give one with -g GOAL.")
            return max(status, _EXIT_STATUS["error"] * terminal.saw_error)
    except (executors.ExecutorError, HornbookError) as error:
        terminal.say(f"Error: {error}")
        return _EXIT_STATUS["error"]
    except KeyboardInterrupt:
        return _EXIT_STATUS["stopped"]
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python must not complain while it shuts down.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_STATUS["error"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hornbook", description="Probabilistic logic programs.")
    parser.add_argument("--version", action="version", version=f"hornbook {__version__}")
    run = parser.add_subparsers(dest="command", required=True).add_parser(
        "run",
        help="run programs and notebooks",
        description="Run a notebook's cells, a program's <examples> queries, or your own goals.",
        epilog="Exit status: 0 if all went well, 1 if a goal failed, 2 on an error.",
    )
    run.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a program, a notebook or a table"
    )
    run.add_argument(
        "-g",
        "--goal",
        action="append",
        default=[],
        help="run this goal against the files' programs, in place of their own queries",
    )
    run.add_argument("--seed", type=int, metavar="N", help="get the same digits on every run")
    form = run.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object for each query")
    form.add_argument(
        "--html",
        nargs="?",
        const="-",
        metavar="FILE.html",
        help="write a report with tables and charts to this file, or else print it",
    )
    run.add_argument("--answers", type=_positive, metavar="N", help="fetch up to N answers a query")
    tables = run.add_argument_group("tables", "Settle what the text of a table leaves open.")
    tables.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="the first row names the columns, or is data",
    )
    tables.add_argument(
        "--rows",
        choices=ROW_SETTINGS,
        help="keep every row, or drop a last row that may be a total",
    )
    tables.add_argument("--decimal", choices=MARKS, metavar="MARK", help="a point or a comma")
    pool = run.add_mutually_exclusive_group()
    pool.add_argument(
        "--jobs", type=_positive, default=1, metavar="N", help="sample on N processes"
    )
    pool.add_argument("--scheduler", metavar="ADDRESS", help="sample on a Dask cluster")
    return parser


def _with_report_named(arguments: Sequence[str]) -> list[str]:
    """The file after `--html` is overwritten, so it is the report only if it is named as one."""
    return [
        "--html=-" if this == "--html" and not after.lower().endswith((".html", ".htm")) else this
        for this, after in zip(arguments, [*arguments[1:], ""], strict=False)
    ]


def _terminal(options: argparse.Namespace) -> Terminal:
    if options.html:
        from .notebook.report.document import HtmlReport

        return HtmlReport()
    return JsonLines() if options.json else Terminal()


def _write_report(terminal: Terminal, options: argparse.Namespace) -> None:
    document = cast("HtmlReport", terminal).document(options.files[0].stem)
    if options.html == "-":
        sys.stdout.write(document)
        return
    try:
        Path(options.html).write_text(document, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise HornbookError(f"Cannot write {options.html}: {error.strerror}.") from None


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _pool(options: argparse.Namespace) -> AbstractContextManager[tuple[Executor | None, int]]:
    if options.scheduler:
        return executors.cluster(options.scheduler)
    return executors.processes(options.jobs) if options.jobs > 1 else nullcontext((None, 1))


def _notebooks(options: argparse.Namespace, terminal: Terminal) -> Iterator[Notebook]:
    """One notebook of all the programs and the goals; or each file, with all the data files."""
    files: dict[Path, Notebook] = {}
    settings = {key: getattr(options, key) for key in ("header", "rows", "decimal")}
    for path in options.files:
        try:
            notebook = read_file(path)
            files[path] = notebook._replace(cells=with_table_settings(notebook.cells, **settings))
        except HornbookError as error:
            terminal.begin(Cell(str(path), "program"), announce=False)
            terminal.show(diagnostic_item(error.diagnostic))
    if options.goal:
        if not terminal.saw_error:
            cells = [
                _in_file(cell, path) if len(files) > 1 else cell
                for path, notebook in files.items()
                for cell in background(notebook.cells)
            ]
            goals = [Cell(f"goal {n}", "query", goal) for n, goal in enumerate(options.goal, 1)]
            yield Notebook(cells + goals, next(iter(files.values())).seed)
        return
    programs = {path: file for path, file in files.items() if not file.accompanies} or {
        path: file for path, file in files.items() if any(c.kind == "query" for c in file.cells)
    }
    tables = {path: file for path, file in files.items() if path not in programs}
    data = [cell for table in tables.values() for cell in table.cells if cell.kind != "query"]
    data = data if programs else []
    terminal.previews_data = not programs
    for path, notebook in (programs or tables).items():
        terminal.file = str(path) if len(files) > 1 else ""
        yield notebook._replace(cells=data + notebook.cells)


def _in_file(cell: Cell, path: Path) -> Cell:
    """The cell under a name that no cell of another file has."""
    if cell.name == str(path):
        return cell
    return cell._replace(name=f"{path}, {cell.name}", predicate=cell.predicate or cell.name)


def _run(
    notebook: Notebook, session: Session, options: argparse.Namespace, terminal: Terminal
) -> int:
    seed = next(seed for seed in (options.seed, notebook.seed, fresh_seed()) if seed is not None)
    session.is_seed_chosen = (options.seed, notebook.seed) != (None, None)
    terminal.title, terminal.seed = notebook.title, seed
    session.answers_problog = not options.goal
    cells, worst = list(notebook.cells), 0
    for cell in notebook.cells:
        worst = max(worst, _run_cell(cells, cell, session, options, terminal, seed))
        if worst == _EXIT_STATUS["stopped"]:
            return worst
    is_silent = all(cell.kind in ("program", "data") for cell in cells)
    if is_silent and session.has_examples_to_learn_from(cells, seed):
        cells.append(_LEARN)
        return max(worst, _run_cell(cells, _LEARN, session, options, terminal, seed))
    return worst


def _run_cell(
    cells: list[Cell],
    cell: Cell,
    session: Session,
    options: argparse.Namespace,
    terminal: Terminal,
    seed: int,
) -> int:
    terminal.begin(cell, announce=not options.goal and cell is not _LEARN)
    display = Display(terminal.show, terminal.draws_pictures)
    started = time.perf_counter()
    status, more = session.run(cells, cell.name, display, seed, options.answers or cell.chunk)
    session.close(display)
    terminal.end(status, time.perf_counter() - started, more)
    return _EXIT_STATUS[status]
