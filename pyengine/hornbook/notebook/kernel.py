"""The page's front: JSON requests in, JSON events out, as `web/kernel/protocol.js` describes."""

import json
import time
from collections.abc import Callable
from concurrent.futures import Executor

from .cells import Cell, HornbookError, as_fault, position_of, scope
from .display.stream import SILENCE, CuttingDisplay, Display, Item, Remainders, diagnostic_item
from .reading import check, own_predicates
from .session import Session, fresh_seed
from .tables.facts import as_text
from .tables.reader import read_data

_WARM_UP = [
    Cell("p", "program", "coin(heads):0.5 ; coin(tails):0.5."),
    Cell("q", "query", "prob(coin(heads), P), mc_sample(coin(heads), 1000, Q)."),
]


class Kernel:
    def __init__(
        self, emit: Callable[[str], None], executor: Executor | None = None, workers: int = 1
    ) -> None:
        self._emit = emit
        self._session = Session(executor, workers)
        self._remainders = Remainders()

    def handle(self, request_json: str) -> None:
        """Serve one request. Its last event is always `done`."""
        request = json.loads(request_json)
        started = time.perf_counter()

        def send(event: Item) -> None:
            self._emit(json.dumps({**event, "run": request.get("run")}, allow_nan=False))

        def send_item(item: Item) -> None:
            send(item if item["type"] == "progress" else {"type": "output", "item": item})

        display = CuttingDisplay(send_item, self._remainders)
        try:
            if request.get("type") == "run":
                ending = self._run(request, display)
            else:
                ending = {"status": "true", "result": self._look_up(request)}
        except KeyboardInterrupt:
            ending = {"status": "stopped"}
        except Exception as error:
            display.diagnose(as_fault(error).diagnostic)
            ending = {"status": "error"}
        send({"type": "done", "seconds": time.perf_counter() - started, **ending})

    def warm_up(self) -> None:
        """Do the imports and the compiling that a first query would otherwise wait for."""
        Session().run(_WARM_UP, "q", SILENCE, seed=0)

    def _run(self, request: Item, display: Display) -> Item:
        cells, name = _cells(request), request["cell"]
        seed = fresh_seed() if request.get("seed") is None else int(request["seed"])
        limit, skip = max(int(request.get("limit") or 1), 1), int(request.get("skip") or 0)
        self._session.is_seed_chosen = request.get("seed") is not None
        parameters = {str(k): str(v) for k, v in (request.get("parameters") or {}).items()}
        session, goal = self._session, request.get("goal")
        outcome = session.run(cells, name, display, seed, limit, skip, goal, parameters)
        uses = {"reads": sorted(session.uses.reads), "writes": sorted(session.uses.writes)}
        return {**outcome._asdict(), "seed": seed, **uses}

    def _look_up(self, request: Item) -> Item:
        match request.get("type"):
            case "check" | "scope" as kind:
                cells = _cells(request)
                position = position_of(cells, request["cell"])
                seen = scope(cells, position)
                if kind == "check":
                    return {"diagnostics": list(map(diagnostic_item, check(cells[position], seen)))}
                return {"predicates": own_predicates(seen)}
            case "facts":
                cells = _cells(request)
                return {"text": as_text(read_data(cells[position_of(cells, request["cell"])]))}
            case "rest":
                if (text := self._remainders.get(request["id"])) is None:
                    raise HornbookError("The rest of this output is gone. Run the cell again.")
                return {"text": text}
            case unknown:
                raise HornbookError(f"The kernel does not know the request {unknown!r}.")


def _cells(request: Item) -> list[Cell]:
    return [
        Cell(**{key: value for key, value in cell.items() if key in Cell._fields})
        for cell in request["cells"]
    ]
