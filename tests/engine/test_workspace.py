"""The workspace under any order of actions, against a calculation that shares nothing with it."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from pytest import approx

from engine.files import saved_work
from engine.lessons.library import course
from engine.lessons.player import LessonPlayer
from engine.maths.dataset import BLOCK_ROWS
from engine.maths.line import Line
from engine.state import edits, model_edits
from engine.state.analysis import analyse
from engine.state.experiment import Experiment
from engine.state.lesson_view import Rules
from engine.state.probing import toggle_probe
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog, languages
from engine.teaching.diagnosis import diagnose
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import sample
from engine.teaching.working import Heading, working
from tests.engine.references import LOSSES, cloud, dataset, descent_terms, plain_loop, powers

CATALOGS = [Catalog(language) for language in languages()]
LESSONS = course("en")
LONGEST_LOOP = 300
points = st.tuples(st.integers(0, 20), st.integers(0, 20)).map(lambda p: [p[0] / 2, p[1] / 2])
SETTINGS = [
    *({"loss": loss} for loss in LOSSES),
    *({"rate": rate} for rate in (None, 1e-4, 0.0123, 0.77)),
    *({"optimizer": name, "epochs": 6} for name in ("batch", "mini-batch", "momentum", "adam")),
    *({"standardize": True}, {"standardize": False}, {"start": "random"}, {"tol": 0.37}),
    {"epochs": 25},
]


def predicted(scene, rows):
    """ŷ at the fitted rows, worked out afresh; None where only a long loop could tell."""
    experiment, run, y = scene.experiment, scene.analysis.run, rows[:, -1]
    model = {"degree": experiment.model.degree, "intercept": experiment.model.intercept}
    if scene.analysis.guesses:
        line = experiment.guess or scene.score.line
        return line.weights[0] * rows[:, 0] + line.intercept * model["intercept"]
    if run is None:
        terms = descent_terms(rows, standardize=rows[:, :-1].std(axis=0).all(), **model)
        return terms @ np.linalg.lstsq(terms, y)[0]
    if scene.run_step > LONGEST_LOOP or not rows[:, :-1].std(axis=0).all():
        return None
    terms = descent_terms(rows, standardize=run.objective.standardized, **model)
    epochs, rate = -(-scene.run_step // run.steps_per_epoch), experiment.descent.rate or run.rate
    path, _ = plain_loop(terms, y, run.start, experiment.descent, rate, epochs)
    return terms @ path[scene.run_step]


class Learner(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.workspace, self.player, self.saved = Workspace(), None, None
        self.first = self.workspace.experiment
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / f"work{saved_work.SUFFIX}"

    @property
    def now(self):
        return self.workspace.experiment

    @initialize(rows=st.lists(points, max_size=6), method=st.sampled_from(["gd", "ols"]))
    def begin(self, rows, method):
        self.workspace.edit(replace(edits.add_points(self.now, rows), method=method))

    @precondition(lambda self: self.now.data.d == 1)
    @rule(point=points)
    def click(self, point):
        self.workspace.edit(edits.add_points(self.now, [point]))

    @precondition(lambda self: self.now.data.n and self.now.data.d == 1)
    @rule(way=st.lists(points, min_size=1, max_size=3))
    def drag(self, way):
        before = self.now
        self.workspace.history.grab()
        for point in way:
            self.workspace.edit(edits.move_point(self.now, 0, point))
        self.workspace.history.release()
        assert self.now is before or self.workspace.history.past[-1] is before  # it may not move

    @precondition(lambda self: self.now.data.n)
    @rule(everything=st.sampled_from([False, False, False, True]))
    def remove(self, everything):
        if everything:
            self.workspace.clear()
        else:
            self.workspace.edit(edits.remove_points(self.now, [self.now.data.n - 1]))

    @rule(back=st.booleans())
    def undo_or_redo(self, back):
        history = self.workspace.history
        wanted = [self.now, *(history.past if back else history.future)][-1]
        (self.workspace.undo if back else self.workspace.redo)()
        assert self.now is wanted

    @rule(method=st.sampled_from(["gd", "ols", "mine"]))
    def switch_method(self, method):
        self.workspace.edit(replace(self.now, method=method, guess=Line.of([0.5], 2)))

    @rule(changes=st.sampled_from(SETTINGS))
    def change_descent(self, changes):
        self.workspace.edit(replace(self.now.with_descent(**changes), method="gd"))

    @rule(degree=st.integers(1, 2), intercept=st.booleans(), holdout=st.sampled_from([0, 0.3]))
    def change_model(self, degree, intercept, holdout):
        changed = model_edits.set_degree(self.now, degree if self.now.data.d == 1 else 1)
        self.workspace.edit(changed.with_model(intercept=intercept, holdout=holdout))

    @rule(seconds=st.sampled_from([0.5, 3]))
    def play(self, seconds):
        self.workspace.playhead.play()
        self.workspace.playhead.tick(seconds)

    @rule(step=st.integers(-1, 200))
    def scrub(self, step):
        self.workspace.playhead.seek(step)
        assert self.workspace.playhead.step == min(max(step, 0), self.workspace.analysis.last_step)

    @rule()
    def pin_or_unpin(self):
        scene = self.workspace.scene
        self.workspace.edit(edits.pin(scene) if edits.can_pin(scene) else edits.unpin(self.now, 0))

    @rule(name=st.sampled_from(["three-points", "height-weight", "study-and-coffee"]))
    def visit_a_sample(self, name):
        before = self.now
        self.workspace.load_data(sample(name))
        assert before in self.workspace.shelf.experiments or not before.holds_own_points

    def _readouts(self):
        return [(score.line, score.mse) for score in self.workspace.scene.scores]

    @rule()
    def save(self):
        saved_work.save(self.path, self.workspace.work)
        self.saved = self._readouts()

    @precondition(lambda self: self.saved is not None)
    @rule()
    def open(self):
        self.workspace.open(saved_work.load(self.path))
        assert self._readouts() == self.saved

    @rule(lesson=st.sampled_from(LESSONS))
    def enter_or_leave_a_lesson(self, lesson):
        if self.player:
            self._leave()
        else:
            self.own, self.player = self.workspace.work, LessonPlayer(self.workspace, lesson)
            self.workspace.lesson.impose(Rules())  # unlocked, so that every other rule applies

    def _leave(self):
        self.player.leave()
        self.player = None
        assert self.workspace.work == self.own

    @invariant()
    def readouts_are_right(self):
        scene = self.workspace.scene
        assert scene.experiment is self.now
        parts, score = scene.analysis.split, scene.score
        rows = scene.data.rows[parts.train_indices] if parts else scene.data.rows
        if score is None:
            assert len(rows) < 2 or not np.ptp(rows[:, 0])
        elif (wanted := predicted(scene, rows)) is not None:
            y, terms = rows[:, -1], powers(rows[:, :-1], self.now.model.degree)
            found = terms @ [score.intercept, *score.weights]
            assert found == approx(wanted, abs=1e-6 * max(1, abs(wanted).max()))
            assert score.mse == approx(np.mean((wanted - y) ** 2), rel=1e-5, abs=1e-9)
            assert score.r2 == (approx(1 - score.mse / y.var()) if np.ptp(y) else None)

    @invariant()
    def everything_can_be_said(self):
        scene = self.workspace.scene
        diagnosis = diagnose(scene)
        texts = [*diagnosis.sentences, *(remedy.label for remedy in diagnosis.remedies)]
        texts += [line.text if isinstance(line, Heading) else line for line in working(scene)]
        for say in CATALOGS:
            assert not re.search(r"\b(nan|inf)\b|[{}]", " ".join(map(say.text, texts)))

    def teardown(self):
        self.folder.cleanup()
        if self.player:
            self._leave()
        while self.workspace.history.past:
            self.workspace.undo()
        assert self.workspace.scene.experiment == self.first


TestLearner = Learner.TestCase
TestLearner.settings = settings(max_examples=30, stateful_step_count=30)


def drawn(rows):
    workspace = Workspace()
    workspace.edit(replace(edits.add_points(workspace.experiment, rows), method="gd"))
    return workspace


def test_own_points_survive_a_tour_of_the_samples():
    workspace = drawn(cloud(1))
    for name in "study-hours", "advertising":
        workspace.load_data(sample(name))
    (own,) = workspace.shelf.experiments
    workspace.load_data(own)
    assert (workspace.experiment.data.rows.tolist(), workspace.shelf.experiments) == (
        cloud(1).tolist(),
        (),
    )


def test_undo_keeps_one_block_for_each_edit_and_not_the_whole_data():
    workspace = Workspace()
    workspace.load(Experiment.of(dataset(cloud(1, 10 * BLOCK_ROWS))))
    for k in range(5):
        workspace.edit(edits.move_point(workspace.experiment, k * BLOCK_ROWS, [5, 5]))
        workspace.edit(edits.remove_points(workspace.experiment, [k]))
    kept = {block for past in workspace.history.past for block in past.data.blocks}
    assert len(kept) < 10 + 10


def test_the_playhead_stays_at_its_epoch():
    workspace = drawn(cloud(1))
    workspace.edit(workspace.experiment.with_descent(epochs=20))
    workspace.playhead.seek(7)
    for changes, step in ({"optimizer": "stochastic"}, 7 * 12), ({"epochs": 2}, 2 * 12):
        workspace.edit(workspace.experiment.with_descent(**changes))
        assert workspace.playhead.step == step
    workspace.edit(workspace.experiment.with_descent(optimizer="batch", epochs=20))
    assert workspace.playhead.step == 7


def test_a_notice_gives_way_to_how_the_run_ended():
    workspace = drawn(cloud(1))
    workspace.edit(workspace.experiment.with_descent(epochs=20))
    workspace.playhead.play()
    workspace.notice.tell("Saved.")
    workspace.playhead.tick(0.01)
    assert workspace.notice.sentences == ("Saved.",)
    workspace.playhead.tick(1000)
    assert (workspace.playhead.step, workspace.notice.sentences) == (20, ())


@pytest.mark.parametrize("how", ["edit", "drag", "load"])
def test_an_edit_clears_redo(how):
    workspace = drawn(cloud(1))
    workspace.edit(workspace.experiment.with_descent(epochs=20))
    workspace.undo()
    assert workspace.history.future
    if how == "drag":
        workspace.history.grab()
    if how == "load":
        workspace.load(newer := sample("three-points"))
    else:
        workspace.edit(newer := edits.move_point(workspace.experiment, 0, [1, 1]))
    workspace.redo()
    assert workspace.experiment is newer and not workspace.history.future


def test_my_line_gives_way_to_ols_wherever_the_model_is_not_straight():
    mine = replace(sample("three-points"), method="mine")
    assert (mine.method, mine.allows("mine")) == ("mine", True)
    for other in mine.with_model(degree=2), replace(sample("study-and-coffee"), method="mine"):
        assert (other.method, other.allows("mine"), other.allows("gd")) == ("ols", False, True)
        assert replace(other, method="mine").method == "ols"


def test_clearing_nothing_is_not_an_undo_step():
    workspace = Workspace()
    workspace.clear()
    assert workspace.history.past == ()


def test_a_lagging_analysis_is_safe_to_look_at():
    workspace = drawn(cloud(1, 3))
    toggle_probe(workspace)
    workspace.reanalyse = lambda: None
    workspace.edit(edits.add_points(workspace.experiment, [[1, 1]]))
    workspace.selection.hover(3)
    assert workspace.scene.hovered is None
    workspace.clear()
    workspace.fit_view()
    assert workspace.display.viewport == (0, 10, 0, 10)


def test_generated_data_is_not_held_out_by_its_x():
    experiment = generate(Recipe(size=200, seed=1)).with_model(holdout=0.3, holdout_seed=1)
    parts = analyse(experiment).split
    assert parts.test.x.mean() == pytest.approx(parts.train.x.mean(), abs=1.5)
