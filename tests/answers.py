"""Wrong, near and right answers to any question of a lesson, and the doing of a task."""

from engine.lessons.actions import perform
from engine.lessons.stage import Stage


def do_task(player):
    """Makes the changes that Show me would, as the learner's own."""
    workspace = player.workspace
    now = Stage(workspace.experiment, workspace.display, workspace.playhead.step)
    after = perform(now, player.step.show_me).settled()
    is_picked = any(action.name == "sample" for action in player.step.show_me)
    (workspace.load if is_picked else workspace.edit)(after.experiment)
    workspace.resume(after.display, after.scene.step)
    workspace.lesson.note_use(*after.used)
    player.observe()


def answers(player, language="en"):
    """By verdict. A choice has no near miss, and words of one's own have no wrong."""
    step, solution = player.step, player.visit.solution
    if step.choices:
        right = step.right_choice_at(solution)
        return [("wrong", at) for at in range(len(step.choices)) if at != right] + [
            ("right", right)
        ]
    if step.ask.words is True:
        return [("near", " "), ("right", "=It gets steeper, 더 가팔라진다")]
    if step.ask.words:
        word = player.lesson.wording(language, "step", player.index, "ask", "words", 0)
        return [("near", word[:-1]), ("wrong", "bananas"), ("right", f"{word.upper()}!")]
    truth = step.ask.truth(solution)

    def off_by(tolerances):
        first, *other = (0.0 if at is None else at for at in truth)
        moved = float(first - tolerances * (step.ask.tolerance(first) or 1))
        return (moved, float(*other)) if other else moved

    near = [("near", off_by(2))] if step.ask.tolerance(truth[0]) else [("near", -float(truth[0]))]
    return [*near, ("wrong", off_by(4.3)), ("right", off_by(0))]
