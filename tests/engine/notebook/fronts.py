"""Driving the kernel as the page does, and the command line as a shell does."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from hornbook.cli import main
from hornbook.notebook.kernel import Kernel

ROOT = Path(__file__).parents[3]


def program(name, text, **more):
    return {"name": name, "kind": "program", "text": text, **more}


def background(name, text, **more):
    return program(name, text, background=True, **more)


def query(name, text):
    return {"name": name, "kind": "query", "text": text}


def python(name, text):
    return {"name": name, "kind": "python", "text": text}


class Reply:
    def __init__(self, events):
        *self.events, self.done = events
        self.status = self.done["status"]
        self.items = [event["item"] for event in self.events if event["type"] == "output"]

    def of(self, kind):
        return [item for item in self.items if item["type"] == kind]

    @property
    def answers(self):
        return [{b["name"]: b["text"] for b in item["bindings"]} for item in self.of("answer")]

    @property
    def text(self):
        return "".join(item["text"] for item in self.of("text"))

    @property
    def binding(self):
        return self.of("answer")[0]["bindings"][-1]

    @property
    def reports(self):
        return self.of("answer")[0]["reports"]


class Page:
    def __init__(self, *cells):
        self.cells = list(cells)
        self.events = []
        self.kernel = Kernel(lambda event: self.events.append(json.loads(event)))

    def request(self, **request):
        self.events = []
        self.kernel.handle(json.dumps({"run": 7, "cells": self.cells, **request}))
        assert [event["type"] for event in self.events].count("done") == 1
        assert all(event["run"] == 7 for event in self.events)
        return Reply(self.events)

    def run(self, cell, **options):
        return self.request(type="run", cell=cell, **{"seed": 1, **options})


def ask(goal, text="", **options):
    return Page(background("p1", text), query("q1", goal)).run("q1", **options)


def hornbook(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main(["run", *map(str, arguments)])
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def json_lines(result):
    return [json.loads(line) for line in result.out.splitlines()]
