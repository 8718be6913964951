"""The threads of one search."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from threading import Thread
from typing import Any

import numpy as np

from ..neighbors import with_progress_bar


def start(work: Callable[[], Any]) -> Future:
    """A daemon thread, because nothing can stop Numba in the middle of compiling."""
    future: Future = Future()

    def run() -> None:
        try:
            with np.errstate(all="ignore"):
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="knnbook", daemon=True).start()
    return future


def wait_for(future: Future) -> Any:
    while not wait([future], timeout=0.1).done:  # Windows cannot interrupt a longer wait
        pass
    return future.result()


class Team:
    """Runs a search's tasks. Compiled loops watch ``stop``, and return soon after it is set."""

    def __init__(self, n_jobs: int | None, verbose: bool) -> None:
        self.n_jobs, self.verbose, self.stop = n_jobs or -1, verbose, np.zeros(1, dtype=bool)

    @property
    def size(self) -> int:
        from numba import config

        cores = config.NUMBA_NUM_THREADS
        return min(self.n_jobs, cores) if self.n_jobs > 0 else max(1, cores + 1 + self.n_jobs)

    def lead(self, work: Callable[[], Any]) -> Any:
        """Wait for work in another thread, so that Ctrl-C gets through at once."""
        future = start(work)
        try:
            return wait_for(future)
        finally:
            self.stop[0] = True
            wait([future], timeout=0.3)

    def map(self, work: Callable, tasks: Sequence, bar: bool = False) -> list[Any]:
        """The result of each task. Each thread takes the next task when it is free."""
        results, waiting = [None] * len(tasks), enumerate(tasks)
        progress: Any = with_progress_bar(None, len(tasks)) if bar and self.verbose else None

        def take_tasks() -> None:
            for i, task in waiting:
                results[i] = work(task)
                if progress is not None:
                    progress.update()

        others = [start(take_tasks) for _ in range(min(self.size, len(tasks)) - 1)]
        take_tasks()
        for other in others:
            other.result()
        if progress is not None:
            progress.close()
        return results

    def run(self, kernel: Callable, *arguments: Any) -> Any:
        """Call a kernel, whose last argument is ``stop``."""
        from .compiler import compiled

        result = compiled(kernel, (*arguments, self.stop))(*arguments, self.stop)
        if self.stop[0]:
            raise CancelledError  # what it wrote is unfinished
        return result
