"""The pace of a run, with time handed in."""

from types import SimpleNamespace

import pytest
from pytest import approx

from engine.state.notice import Notice
from engine.state.playback import Playhead, timeline_share, timeline_step

FRAME = 1 / 60


def playhead_on(run):
    return Playhead(lambda: run, lambda: True, Notice(lambda: None))


def frames(last, speed=None):
    run = SimpleNamespace(last_step=last, computed_step=last, draws=None)
    playhead, steps = playhead_on(run), []
    playhead.play()
    while playhead.playing:
        playhead.tick(FRAME, speed)
        steps.append(playhead.step)
    return steps


@pytest.mark.parametrize("last", [50, 100, 1000, 25_000, 1_000_000])
def test_auto_dwells_on_the_first_steps_and_ends_in_about_20_seconds(last):
    steps = frames(last)
    assert 16 < len(steps) * FRAME < 21
    assert min(map(steps.count, range(10))) * FRAME > 0.3
    assert (steps[-1], steps) == (last, sorted(steps))


def test_a_fixed_speed_is_steps_a_second():
    assert len(frames(30, speed=10)) * FRAME == approx(3, abs=2 * FRAME)


def test_time_moves_only_a_playing_playhead_and_the_end_is_read_afresh():
    run = SimpleNamespace(last_step=30, computed_step=30)
    playhead = playhead_on(run)
    playhead.seek(4)
    playhead.tick(9, 10)
    assert playhead.step == 4
    playhead.play()
    run.last_step = run.computed_step = 60
    playhead.tick(9, 10)
    assert (playhead.step, playhead.playing) == (60, False)


def test_play_waits_for_steps_that_are_not_computed_yet():
    run = SimpleNamespace(last_step=30, computed_step=5)
    playhead = playhead_on(run)
    playhead.play()
    playhead.tick(1, 10)
    assert (playhead.step, playhead.playing) == (5, True)
    run.computed_step = 30
    playhead.tick(1, 10)
    assert playhead.step == 15


@pytest.mark.parametrize("last", [1, 20, 1_000_000])
def test_the_timeline_reaches_every_early_step_and_the_end(last):
    for step in *range(min(last, 20)), last:
        assert timeline_step(float(timeline_share(step, last)), last) == step
    assert timeline_share(1, last) > 0.02
    assert (timeline_step(-1, last), timeline_step(2, last)) == (0, last)
