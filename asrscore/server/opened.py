"""A project that the server has open, and the scoring that goes on for it whichever page its user is on."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from asrscore.errors import InputError
from asrscore.project import Project, State
from asrscore.scoring import Progress


class Scoring:
    """Scoring in a thread of its own, which goes on with no page open. `state` is the project's at its start."""

    def __init__(self, score: Callable[[Progress], object], state: State) -> None:
        self.state, self.done, self.failure = state, 0.0, ""
        self._thread = threading.Thread(target=self._run, args=(score,), daemon=True)
        self._thread.start()

    def _run(self, score: Callable[[Progress], object]) -> None:
        try:
            score(lambda done, arm: setattr(self, "done", done))
        except InputError as error:
            self.failure = error.problem
        except Exception:
            logging.getLogger(__name__).exception("Scoring failed")
            self.failure = "scoring failed because of a fault in asrscore"

    def wait(self, seconds: float) -> bool:
        """Whether it has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()


@dataclass(eq=False)
class Opened:
    """A shared project is one that every visitor sees, and that nobody changes."""

    id: str
    project: Project
    is_shared: bool = False
    settling: Scoring | None = None
    head_start: Scoring | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def settle(self) -> Scoring | None:
        """Start scoring the files that have not been tried, unless that is under way or has just failed."""
        with self._lock:
            state = self.project.state()
            if self.settling and not self.settling.wait(0):
                return self.settling
            if not state.is_untried:
                self.settling = None
            elif not (self.settling and self.settling.state == state):
                self.settling = Scoring(self.project.settle, state)
            return self.settling

    def start_ahead(self, score: Callable[[Progress], object]) -> None:
        """Only once, since later pages find the scores in the cache."""
        with self._lock:
            state = self.project.state()
            if not (self.head_start or state.is_untried) and state.sets:
                self.head_start = Scoring(score, state)
