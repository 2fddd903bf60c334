"""Import this first: it pins NumPy to one core and lends the benchmarks the tests' helpers."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

for variable in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS":
    os.environ[variable] = "1"
os.environ["TQDM_DISABLE"] = "1"

PROJECT = Path(__file__).parent.parent
sys.path += [str(PROJECT / "tests"), str(PROJECT / "tests" / "browser")]


def seconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def typical_and_worst(times: list[float]) -> str:
    return f"median {1000 * statistics.median(times):.1f} ms, worst {1000 * max(times):.1f} ms"


def peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
