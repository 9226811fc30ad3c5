import statistics
import time
from collections.abc import Callable


def median_milliseconds(work: Callable[[], object], seconds: float = 0.5, warm_up_calls: int = 20) -> float:
    for _ in range(warm_up_calls):
        work()
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)
