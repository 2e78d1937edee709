"""Connected components of runs of cells, by union-find."""

import cython
import numpy as np


@cython.cclass
class RunLabels:
    """The label of each run between these edges, as `label_runs` gives it."""

    edges: cython.Py_ssize_t[::1]
    labels: cython.int[::1]

    def __init__(self, edges: np.ndarray, labels: np.ndarray) -> None:
        self.edges, self.labels = edges, labels

    def __reduce__(self) -> tuple:
        return RunLabels, (self.edges.base, self.labels.base)

    def of(self, cell: cython.Py_ssize_t) -> int:
        """That of the run which holds a cell, or -1 if none does."""
        passed: cython.Py_ssize_t = 0
        end: cython.Py_ssize_t = self.edges.shape[0]
        while passed < end:
            middle = (passed + end) // 2
            if self.edges[middle] <= cell:
                passed = middle + 1
            else:
                end = middle
        return self.labels[passed // 2] if passed % 2 else -1


def label_runs(edges: cython.Py_ssize_t[::1], stride: cython.Py_ssize_t) -> np.ndarray:
    """Number each run by the first run that it is joined to, through rows that share a column.

    Run `i` covers the cells from `edges[2 * i]` up to `edges[2 * i + 1]` of a bordered array.
    """
    labels = np.arange(edges.shape[0] // 2, dtype=np.intc)
    roots: cython.int[::1] = labels
    with cython.nogil:
        below: cython.Py_ssize_t = 0
        for run in range(roots.shape[0]):
            while edges[2 * below + 1] + stride <= edges[2 * run]:
                below += 1
            other = below
            while edges[2 * other] + stride < edges[2 * run + 1]:
                a, b = find(roots, run), find(roots, other)
                roots[max(a, b)] = min(a, b)
                other += 1
        for run in range(roots.shape[0]):
            roots[run] = roots[roots[run]]
    return labels


def fill_runs(runs: cython.Py_ssize_t[:, ::1], cells: cython.uchar[::1]) -> None:
    """Set the cells of each (first, end) run to 1."""
    with cython.nogil:
        for run in range(runs.shape[0]):
            for cell in range(runs[run, 0], runs[run, 1]):
                cells[cell] = 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find(roots: cython.int[::1], run: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while roots[run] != run:
        roots[run] = roots[roots[run]]
        run = roots[run]
    return run
