"""What is known at one point of a generated function."""

from dataclasses import dataclass, field

from ...terms.term import Var


@dataclass(eq=False)
class Point:
    """A place in the function to which failure comes back.

    Its mark is None until the first binding, so that a clause that only reads pays for no trail.
    """

    mark: str
    needs_undo: bool = False


@dataclass(slots=True)
class Scope:
    values: dict[Var, str] = field(default_factory=dict)  # a variable that is absent is fresh
    bound: set[str] = field(default_factory=set)  # locals that hold no variable
    settled: set[str] = field(default_factory=set)  # locals dereferenced since the last binding
    numbers: set[str] = field(default_factory=set)
    marked: set[Point] = field(default_factory=set)  # the points whose marks are surely taken
    points: tuple[Point, ...] = ()
    final: bool = True  # whether failure leaves the function; otherwise it falls out of the block
    loops: int = 0

    def fork(self, point: Point | None = None) -> "Scope":
        """A copy for one branch. Under a point, failure falls back to that point."""
        return Scope(
            dict(self.values),
            set(self.bound),
            set(self.settled),
            set(self.numbers),
            set(self.marked),
            (*self.points, point) if point else self.points,
            self.final and not point,
            self.loops,
        )

    def commit(self, outer: "Scope") -> None:
        self.points, self.final = outer.points, outer.final

    def marks_to_take(self) -> list[tuple[str, str]]:
        """The assignments that must come before a binding."""
        self.settled.clear()
        assignments = [
            (point.mark, f"{point.mark} or trail[-1]" if point.needs_undo else "trail[-1]")
            for point in self.points
            if point not in self.marked
        ]
        for point in self.points:
            point.needs_undo = True
        return assignments

    @property
    def locals_must_last(self) -> bool:
        """Whether code after an undo may read the locals, so that none may follow a binding."""
        return any(point.needs_undo for point in self.points)
