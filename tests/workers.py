"""A worker's job in the test's own process, where fakes can reach it."""

import gc
import os

from pqbench.timing.host import pinned
from pqbench.timing.worker import Worker


def in_this_process(job):
    with pinned(min(os.sched_getaffinity(0))):
        try:
            return Worker(job, lambda *_: None).work()
        finally:
            gc.enable()
