"""What a run read and wrote of the things that live between runs, for telling stale outputs."""

from dataclasses import dataclass, field


@dataclass
class Uses:
    """Each entry is a kind and a name: `cell p1`, `predicate road` or `variable rows`."""

    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)

    def read(self, kind: str, name: str) -> None:
        """What the run has written itself does not come from another cell."""
        if f"{kind} {name}" not in self.writes:
            self.reads.add(f"{kind} {name}")

    def write(self, kind: str, name: str) -> None:
        self.writes.add(f"{kind} {name}")
