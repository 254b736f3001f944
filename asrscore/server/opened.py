"""A project that the server has open, and the scoring that goes on for it whichever page its user is on."""

import logging
import threading
from dataclasses import dataclass, field

from asrscore.errors import InputError
from asrscore.project import Project, State


class Settling:
    """Scores a project's new files in a thread of its own, so that leaving the page does not abandon them."""

    def __init__(self, project: Project, state: State) -> None:
        self.state, self.done, self.failure = state, 0.0, ""
        self._thread = threading.Thread(target=self._run, args=(project,), daemon=True)
        self._thread.start()

    def _run(self, project: Project) -> None:
        try:
            project.settle(lambda done, arm: setattr(self, "done", done))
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
    settling: Settling | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def settle(self) -> Settling | None:
        """Start scoring the files that have not been tried, unless that is under way or has just failed."""
        with self._lock:
            state = self.project.state()
            if self.settling and not self.settling.wait(0):
                return self.settling
            if not state.is_untried:
                self.settling = None
            elif not (self.settling and self.settling.state == state):
                self.settling = Settling(self.project, state)
            return self.settling
