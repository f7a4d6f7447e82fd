"""Publish stored reviews to the database in the background, so that a reviewer never waits."""

import logging
import threading

from nerpipe import api
from nerpipe.storage.workspace import Workspace

log = logging.getLogger(__name__)


class Publisher:
    """Runs one publish at a time. Reviews that arrive during a publish all go into the next one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._asked = 0
        self._statuses: dict[tuple[str, int], tuple[int, str]] = {}
        self.done = 0
        """The last ticket whose publish has ended."""
        self.error: str | None = None

    def request(self) -> int:
        """Ask for a publish, and return a ticket, which is the number of this request.

        Once `done` has reached the ticket, the database shows every review stored before this call,
        unless `error` is set.
        """
        with self._lock:
            self._asked += 1
            if self._thread is None:
                self._thread = threading.Thread(target=self._publish, name="publisher")
                self._thread.start()
            return self._asked

    def expect(self, corpus: str, group_id: int, status: str, ticket: int) -> None:
        with self._lock:
            self._statuses[corpus, group_id] = (ticket, status)

    def pending(self) -> dict[tuple[str, int], str]:
        """Return the statuses that may not be in the database yet, by corpus and group id.

        Call this before reading the database. Otherwise a publish could end between the two steps,
        and a status would be missing from both.
        """
        with self._lock:
            shown = 0 if self.error else self.done
            self._statuses = {key: one for key, one in self._statuses.items() if one[0] > shown}
            return {key: status for key, (_, status) in self._statuses.items()}

    def finish(self) -> None:
        if thread := self._thread:
            log.info("Publishing the last reviews.")
            thread.join()

    def _publish(self) -> None:
        while True:
            with self._lock:
                if self.done == (ticket := self._asked):
                    self._thread = None
                    return
            problem = None
            try:
                api.publish(reviews_only=True, workspace=self._workspace.path)
            except Exception as error:
                problem = f"The reviews are stored, but could not be published: {error}"
                log.warning(problem)
            with self._lock:
                self.done, self.error = ticket, problem
