"""Clocks, memory and tables."""

import time
import tracemalloc

import numpy as np


def once(job):
    """Milliseconds."""
    began = time.perf_counter()
    job()
    return (time.perf_counter() - began) * 1000


def best(job, rounds=3):
    return min(once(job) for _ in range(rounds))


def per_query(function, queries, rounds=3):
    """Mean milliseconds, in the best of a few rounds."""
    return best(lambda: [function(*query) for query in queries], rounds) / len(queries)


def peak_megabytes(job):
    """Of Python's and numpy's allocations, touched or not."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def print_table(title, headers, rows):
    print(f"\n### {title}\n\n| {' | '.join(headers)} |\n|{' --- |' * len(headers)}")
    for row in rows:
        cells = (cell if isinstance(cell, str) else figure(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
