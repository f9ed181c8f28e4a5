"""The coefficient table in words: what each number says, and no more than it says."""

from engine.maths.inference import Coefficient, Inference
from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.table.terms import Derived
from engine.teaching.naming import feature_name, term_name
from engine.teaching.numbers import show

COLUMNS = "term", "value", "error", "interval", "p"
SMALL_P = 0.0001
_STRONG = 0.01  # a p just under 0.05 is not much to go on
_MOST_DIGITS = 12


def show_ends(low: float, high: float, digits: int = 4) -> dict[str, str]:
    """With digits enough to tell a narrow interval's ends apart, and one more."""
    while digits < _MOST_DIGITS and low != high and show(low, digits - 1) == show(high, digits - 1):
        digits += 1
    return {"low": show(low, digits), "high": show(high, digits)}


def show_p(p: float, least: float = SMALL_P, digits: int = 2) -> Text:
    """Never rounded onto the other side of 0.05, where it would contradict the interval."""
    if p < least:
        return Message("sure.less_than", value=least)
    return show(p, digits + 2 if 0.0495 <= p < 0.0505 else digits)


def name_of(scene: Scene, term: int) -> Text:
    return term_name(scene.data.columns, scene.experiment.model.degree, term)


def cells(scene: Scene, row: Coefficient) -> tuple[Text, ...]:
    """One for each of COLUMNS."""
    interval = Message("sure.from_to", **show_ends(row.low, row.high))
    return name_of(scene, row.term), show(row.value), show(row.error), interval, show_p(row.p)


def summary(inference: Inference, digits: int = 4) -> Message:
    sd, r2 = show(inference.residual_sd, digits), show(inference.adjusted_r2, digits)
    return Message("sure.summary", df=inference.df, sd=sd, r2=r2)


def meaning_of(column: str, row: Coefficient) -> Message:
    """Of one number in the table."""
    facts = {"value": show(row.value), "error": show(row.error, 2), **show_ends(row.low, row.high)}
    if column == "p" and row.p < SMALL_P:
        return Message("sure.means.small_p", times=round(1 / SMALL_P))
    return Message(f"sure.means.{column}", percent=show(100 * row.p, 2, trim=True), **facts)


def sentence(scene: Scene, row: Coefficient) -> Message:
    """What the points can, and cannot, be taken to show about this coefficient."""
    columns, ends = scene.data.columns, show_ends(row.low, row.high, 3)
    y, is_clear = columns[-1].label, row.low > 0 or row.high < 0
    if row.term == 0:
        return _of_intercept(scene, y=y, **ends)
    if scene.experiment.model.degree > 1:
        key = "sure.says.power" if is_clear else "sure.says.power_unclear"
        return Message(key, power=feature_name(columns, row.term))
    x = columns[row.term - 1]
    if isinstance(x, Derived) and x.level is not None:
        made = scene.analysis.design
        column = made.terms[row.term - 1].column
        base = made.table.fields[column].text(made.levels[column][0])
        change = Message("sure.change.level", name=x.source.title, level=x.level, base=base)
    else:
        change = Message("sure.change.unit", name=x.label)
    if len(scene.experiment.spec.x) > 1:
        change = Message("sure.change.others_fixed", change=change)
    if not is_clear:
        return Message("sure.says.unclear", change=change, y=y, **ends)
    sizes = show_ends(row.low, row.high, 3) if row.low > 0 else show_ends(-row.high, -row.low, 3)
    evidence = Message("sure.evidence.strong" if row.p < _STRONG else "sure.evidence.some")
    key = "sure.says.higher" if row.low > 0 else "sure.says.lower"
    return Message(key, change=change, y=y, evidence=evidence, **sizes)


def _of_intercept(scene: Scene, **facts: Text) -> Message:
    seen, columns = scene.scores[0].fit.data, scene.data.columns
    is_seen = ((seen.low[:-1] <= 0) & (seen.high[:-1] >= 0)).all()
    if scene.analysis.design.levels:
        is_alone = len(scene.analysis.design.levels) == len(scene.experiment.spec.x)
        where = Message("sure.where.first_levels" if is_alone else "sure.where.zero_and_first")
    elif seen.d == 1:
        where = Message("sure.where.zero", name=columns[0].title)
    else:
        where = Message("sure.where.all_zero")
    return Message(f"sure.says.{'b' if is_seen else 'b_beyond'}", where=where, **facts)
