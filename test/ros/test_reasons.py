"""Nav2 hears of a failure at once, however long its reason takes."""

from threading import Event
from types import SimpleNamespace

import pytest

from grid_planner.ros.servers.nav2 import REASON_PENDING, Failures
from grid_planner.search.explain import Disconnected
from grid_planner.search.stuck import Stuck


@pytest.mark.parametrize("kind", [Disconnected, Stuck])
def test_a_slow_reason_does_not_hold_back_the_answer(kind):
    answered = Event()

    class Slow(kind):
        def __init__(self):
            pass

        def __str__(self):
            answered.wait(10)
            return "the reason"

    log = []
    failures = Failures(None, SimpleNamespace(warn=log.append, exception=log.append))
    try:
        assert failures.reason(Slow()) == REASON_PENDING
    finally:
        answered.set()
        failures.close()
