"""The pace of a run, with time handed in."""

import pytest
from pytest import approx

from engine.state.playback import Playback, timeline_share, timeline_step

FRAME = 1 / 60


def frames(last, speed=None):
    playback, steps = Playback(playing=True), []
    while playback.playing:
        playback = playback.advanced(FRAME, last, speed)
        steps.append(playback.step(last))
    return steps


@pytest.mark.parametrize("last", [50, 100, 1000, 25_000, 1_000_000])
def test_auto_dwells_on_the_first_steps_and_ends_in_about_20_seconds(last):
    steps = frames(last)
    assert 16 < len(steps) * FRAME < 21
    assert min(map(steps.count, range(10))) * FRAME > 0.3
    assert (steps[-1], steps) == (last, sorted(steps))


def test_a_fixed_speed_is_steps_a_second():
    assert len(frames(30, speed=10)) * FRAME == approx(3, abs=2 * FRAME)
    assert Playback(4).advanced(9, 30, 10) == Playback(4)


@pytest.mark.parametrize("last", [1, 20, 1_000_000])
def test_the_timeline_reaches_every_early_step_and_the_end(last):
    for step in *range(min(last, 20)), last:
        assert timeline_step(float(timeline_share(step, last)), last) == step
    assert timeline_share(1, last) > 0.02
    assert (timeline_step(-1, last), timeline_step(2, last)) == (0, last)
