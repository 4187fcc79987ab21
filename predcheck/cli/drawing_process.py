"""A second process that draws a report's images. A library could not start one without rerunning its caller."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager


def _load_matplotlib() -> None:
    from predcheck.figures.chart import Axis, Chart
    from predcheck.figures.images import image

    image(Chart(Axis(""), Axis(""), []), "svg", 85)


@contextmanager
def second_process() -> Iterator[Executor | None]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    if (os.cpu_count() or 1) < 2:
        yield None
        return
    pool = ProcessPoolExecutor(1, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    pool.submit(_load_matplotlib)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
