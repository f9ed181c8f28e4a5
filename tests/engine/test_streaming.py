"""A run can be read while it is computed, and keeps only so much of itself."""

import threading
import tracemalloc

import numpy as np
import pytest
from pytest import approx

from engine.progress import unwatched
from engine.state.analysis import begin_analysis
from engine.state.scene import Scene
from tests.engine.references import cloud, descending, descent_terms, plain_loop


def begun(rows, **settings):
    return begin_analysis(descending(rows, standardize=False, **settings), None, unwatched)


def looped(rows, run, epochs):
    terms = descent_terms(rows)
    return plain_loop(terms, rows[:, -1], 0 * terms[0], run.descent, run.rate, epochs)[0]


def coefs(score):
    return [score.intercept, *score.weights]


@pytest.mark.parametrize("optimizer", ["stochastic", "momentum", "adam"])
def test_the_first_steps_can_be_read_before_the_rest_are_taken(optimizer):
    rows = cloud(1)
    found = begun(rows, optimizer=optimizer, rate=0.001, epochs=50_000)
    assert (found.computed_step, found.run.status, found.run.ending) == (0, "running", None)
    found.compute(until=30)
    assert 30 <= found.computed_step < 1000 < found.last_step
    path = looped(rows, found.run, found.computed_step)
    assert coefs(Scene(found, step=30).score) == approx(path[30])
    assert coefs(Scene(found, step=found.last_step).score) == approx(path[found.computed_step])


def test_one_thread_reads_true_steps_while_another_takes_more():
    rows = cloud(2)
    found = begun(rows, optimizer="stochastic", rate=0.001, epochs=500)
    path, may_go_on, has_paused = looped(rows, found.run, 500), *map(threading.Semaphore, (0, 0))

    def in_step_with_the_reader(_):
        has_paused.release()
        may_go_on.acquire(timeout=5)

    worker, seen = threading.Thread(target=found.compute, args=[in_step_with_the_reader]), set()
    worker.start()
    while found.unfinished:
        if has_paused.acquire(timeout=0.01):
            may_go_on.release()
        seen.add(step := found.computed_step)
        assert coefs(Scene(found, step=step).score) == approx(path[step])
    worker.join()
    assert len(seen) > 10


def test_a_million_steps_on_50_features_take_bounded_memory_and_any_can_be_read():
    rows = cloud(3, 200, 50)
    tracemalloc.start()
    try:
        found = begun(rows, optimizer="adam", rate=0.001, epochs=1_000_000)
        found.compute(until=1000)
        early = tracemalloc.get_traced_memory()[0]
        found.compute(until=3000)
        later = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert later + (later - early) * 500 < 60e6  # every θ, m and v would be 1,200 MB
    path = looped(rows, found.run, 3000)
    for step in 2999, 1, 1234, 1235, 130, 3000, 1233:
        assert coefs(Scene(found, step=step).score) == approx(path[step], rel=1e-6)
    marks = found.run.landmarks(3000)
    assert found.run.theta_at(marks) == approx(path[marks], rel=1e-6)
    assert np.isin(np.arange(100), marks).all()
