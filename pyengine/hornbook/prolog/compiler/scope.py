"""What is known at one point of a generated function."""

from dataclasses import dataclass, field

from ...terms.term import Var


@dataclass(eq=False)
class Point:
    """A place in the function to which failure comes back."""

    mark: str
    needs_undo: bool = False


@dataclass(slots=True)
class Scope:
    values: dict[Var, str] = field(default_factory=dict)  # a variable that is absent is fresh
    bound: set[str] = field(default_factory=set)  # locals that hold no variable
    settled: set[str] = field(default_factory=set)  # locals dereferenced since the last binding
    numbers: set[str] = field(default_factory=set)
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
            (*self.points, point) if point else self.points,
            self.final and not point,
            self.loops,
        )

    def commit(self, outer: "Scope") -> None:
        self.points, self.final = outer.points, outer.final

    def may_bind(self) -> None:
        self.settled.clear()
        for point in self.points:
            point.needs_undo = True

    @property
    def locals_must_last(self) -> bool:
        """Whether code after an undo may read the locals, so that none may follow a binding."""
        return any(point.needs_undo for point in self.points)
