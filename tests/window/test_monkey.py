from tests.window.monkey import Monkey


def test_random_use_raises_nothing_and_can_always_be_saved(window, tmp_path):
    monkey = Monkey(window, 1, tmp_path)
    monkey.play(100)
    assert len(monkey.seen) > 3
