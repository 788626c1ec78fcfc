"""Showing that the proofs in a forest exclude each other.

Two proofs do if they read the same outcomes up to some point, and there read one switch and want
different outcomes. To show that of all pairs at once, a node's sequences are walked together, as
a trie. Where they go on with different nodes, those nodes' proofs must in turn exclude each other:
the nodes join one class, whose sequences are walked together as if they were one node's.

It is sound, by induction on the length of proofs, and takes time in proportion to the forest.
"""

from .forest import Forest

_Sequences = list[tuple[int, ...]]
_MOST_OPENED = 20  # for each sequence of the forest


def exclude_each_other(forest: Forest) -> bool:
    return _Check(forest).run()


class _Check:
    def __init__(self, forest: Forest) -> None:
        self.readings, self.alternatives = forest.readings, forest.alternatives
        # Parents come first, so that most classes are whole by their turn.
        self.pending = [node for component in forest.components for node in component]
        self.classes = {node: [node] for node in self.pending}
        self.late: list[int] = []  # of classes that grew, perhaps after their turn
        self.checked: dict[int, int] = {}  # by a class's first node, its size at the time
        self.fuel = 1000 + _MOST_OPENED * sum(map(len, self.alternatives.values()))

    def run(self) -> bool:
        while self.pending or self.late:
            members = self.classes[(self.pending or self.late).pop()]
            if self.checked.get(members[0]) != len(members):
                self.checked[members[0]] = len(members)
                if not self._diverge([s for node in members for s in self.alternatives[node]]):
                    return False
        return True

    def _diverge(self, sequences: _Sequences) -> bool:
        groups = [sequences]
        while groups:
            if len(group := groups.pop()) < 2:
                continue
            if not all(group):  # one proof is the start of another
                return False
            tails: dict[int, _Sequences] = {}
            for sequence in group:
                tails.setdefault(sequence[0], []).append(sequence[1:])
            nodes = [first for first in tails if first not in self.readings]
            if not nodes:
                if len({self.readings[first][0] for first in tails}) > 1:
                    return False
            elif len(nodes) == len(tails):
                self._join(nodes)
            else:
                groups.append(self._opened(group))
                self.fuel -= len(groups[-1])
                if self.fuel < 0:
                    return False
                continue
            groups += tails.values()
        return True

    def _opened(self, group: _Sequences) -> _Sequences:
        """The sequences, with each node that starts one replaced by its alternatives."""
        return [
            start + sequence[1:]
            for sequence in group
            for start in self.alternatives.get(sequence[0], [sequence[:1]])
        ]

    def _join(self, nodes: list[int]) -> None:
        classes = {id(members): members for members in map(self.classes.__getitem__, nodes)}
        if len(classes) > 1:
            largest = max(classes.values(), key=len)
            for members in classes.values():
                if members is not largest:
                    largest += members
                    self.classes.update(dict.fromkeys(members, largest))
            self.late.append(largest[0])
