"""Compare Hornbook with SWI-Prolog on the goals in goals/TOPIC.pl.

    python swipl.py [TOPIC...]             check the recorded answers against swipl
    python swipl.py --record [TOPIC...]    record swipl's answers
    python swipl.py --hornbook [TOPIC...]  check Hornbook against the recorded answers

In a topic file, a line that starts with `?- ` is a goal. Below it, `%= ` gives SWI-Prolog's answer
and `%~ ` gives Hornbook's where it differs on purpose (see docs/differences.md). The other lines
are a program, which is loaded first. The goals then run in order, in one process.
"""

import argparse
import contextlib
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
DRIVER = HERE / "driver.pl"
TOPICS = sorted(path.stem for path in (HERE / "goals").glob("*.pl"))

_ENTRY = re.compile(r"^\?- (.*)\n(?:%= (.*)\n)?(?:%~ (.*)\n)?", re.MULTILINE)
_SWIPL_MAIN = r"""
driver_main :-
    read_line_to_string(user_input, Text),
    (   Text == end_of_file
    ->  true
    ;   catch(( term_string(Read, Text, [variable_names(Bindings)]),
                catch(expand_goal(Read, Goal), _, Goal = Read) ),
              Error, ( Goal = throw(Error), Bindings = [] )),
        \+ \+ driver_answers(Goal, Bindings),
        format(user_output, "\3\~n", []),
        driver_main
    ).
"""


@dataclass
class Goal:
    text: str
    recorded: str | None
    deliberate: str | None

    def accepts(self, answer):
        """Hornbook may know sooner than SWI-Prolog that no answer is left, but not later."""
        expected = self.deliberate or self.recorded
        return answer == expected or f"{answer[:-1]} ; false." == expected


class Topic:
    def __init__(self, name):
        self.name = name
        self.path = HERE / "goals" / f"{name}.pl"
        self.text = self.path.read_text(encoding="utf-8")
        self.goals = [Goal(*entry.groups()) for entry in _ENTRY.finditer(self.text)]
        self.program = _ENTRY.sub(lambda entry: "\n" * entry[0].count("\n"), self.text)

    def record(self, answers):
        remaining = iter(answers)

        def rewrite(entry):
            deliberate = f"%~ {entry[3]}\n" if entry[3] else ""
            return f"?- {entry[1]}\n%= {next(remaining)}\n{deliberate}"

        self.path.write_text(_ENTRY.sub(rewrite, self.text), encoding="utf-8")


def one_line(printed):
    """The driver's words as they are, and what the goal wrote as JSON strings."""
    parts = re.split("\1(.*?)\2\n", printed, flags=re.DOTALL)
    parts[::2] = [part and json.dumps(part, ensure_ascii=False) for part in parts[::2]]
    return " ".join(part for part in parts if part)


def swipl_answers(topic):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.pl")
        program.write_text(f":- encoding(utf8).\n{_SWIPL_MAIN}{topic.program}", encoding="utf-8")
        streams = "forall(member(S, [user_input, user_output]), set_stream(S, encoding(utf8)))"
        command = ["swipl", "-q", "-g", f"{streams}, prompt(_, '')", "-g", "driver_main"]
        run = subprocess.run(
            [*command, "-t", "halt", DRIVER, program],
            input="".join(goal.text + "\n" for goal in topic.goals),
            capture_output=True,
            encoding="utf-8",
            cwd=folder,
            timeout=120,
        )
    printed = run.stdout.split("\3\n")[:-1]
    if len(printed) != len(topic.goals):
        sys.exit(f"{topic.name}: swipl ended at {topic.goals[len(printed)].text}\n{run.stderr}")
    return [one_line(text) for text in printed]


def hornbook_answers(topic):
    from hornbook.prolog.loader import Loader, Source
    from hornbook.prolog.machine import Machine
    from hornbook.terms.errors import PrologError
    from hornbook.terms.term import make_list

    machine = Machine()
    printed = []
    machine.output = printed.append
    loader = Loader(machine)
    sources = [Source("driver", DRIVER.read_text()), Source(topic.name, topic.program)]
    errors = [found for found in loader.load(sources) if found.severity == "error"]
    assert not errors, errors
    for goal in topic.goals:
        printed.clear()
        try:
            parsed = loader.read_query(goal.text, "goal")
            term, names = parsed.term, dict(parsed.variable_names)
        except PrologError as error:
            term, names = ("throw", error.term), {}
        bindings = make_list([("=", name, var) for name, var in names.items()])
        query = machine.query(("driver_answers", term, bindings))
        try:
            query.next()
        except Exception as error:  # report the fault with its goal, and go on to the others
            printed.append(f"\1{type(error).__name__}: {error}\2\n")
        finally:
            query.close()
        yield one_line("".join(printed))


def hornbook_differences(topic):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # goals write files
        answers = list(hornbook_answers(topic))
    return [
        f"?- {goal.text}\n   expected {goal.deliberate or goal.recorded}\n   hornbook {answer}"
        for goal, answer in zip(topic.goals, answers, strict=True)
        if not goal.accepts(answer)
    ]


def swipl_differences(topic):
    return [
        f"?- {goal.text}\n   recorded {goal.recorded}\n   swipl    {answer}"
        for goal, answer in zip(topic.goals, swipl_answers(topic), strict=True)
        if answer != goal.recorded
    ]


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--record", action="store_true")
    action.add_argument("--hornbook", action="store_true")
    arguments = parser.parse_args()
    total = differing = 0
    for topic in map(Topic, arguments.topics or TOPICS):
        total += len(topic.goals)
        if arguments.record:
            topic.record(swipl_answers(topic))
            continue
        for difference in (hornbook_differences if arguments.hornbook else swipl_differences)(
            topic
        ):
            differing += 1
            print(f"{topic.name}: {difference}")
    print(f"{total} goals, {differing} differences")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
