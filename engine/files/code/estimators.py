"""The lines that have scikit-learn find the best fit, in its own terms for a loss and a penalty."""

from typing import NamedTuple

from engine.files.code.direct import cutoff, ties
from engine.files.code.plan import Lines, Plan, listing


class Estimator(NamedTuple):
    name: str
    options: tuple[str, ...] = ()
    module: str = "linear_model"
    needs: str = ""  # the first version of scikit-learn that reads these options so


_TO_THE_END = "tol=1e-10", "max_iter=1_000_000"
_NEWTON = 'solver="newton-cholesky"', "tol=1e-12"
_RIDGE_C = "C=1 / (2 * len(y) * strength)"
_LOGISTIC = Estimator("LogisticRegression", needs="1.10")
_ESTIMATORS = {
    ("mse", "none"): Estimator("LinearRegression"),
    ("mse", "ridge"): Estimator("Ridge", ("alpha=len(y) * strength", 'solver="svd"')),
    ("mse", "lasso"): Estimator("Lasso", ("alpha=strength / 2", "precompute=True", *_TO_THE_END)),
    ("mae", "none"): Estimator("QuantileRegressor", ("quantile=0.5", "alpha=0")),
    ("mae", "ridge"): Estimator(
        "SVR", ('kernel="linear"', "epsilon=0", _RIDGE_C, "tol=1e-9"), "svm"
    ),
    ("mae", "lasso"): Estimator("QuantileRegressor", ("quantile=0.5", "alpha=strength / 2")),
    ("log_loss", "none"): _LOGISTIC._replace(options=("alpha=0", *_NEWTON)),
    ("log_loss", "ridge"): _LOGISTIC._replace(options=("alpha=2 * len(y) * strength", *_NEWTON)),
    ("log_loss", "lasso"): _LOGISTIC._replace(
        options=("alpha=len(y) * strength", "l1_ratio=1", 'solver="saga"', *_TO_THE_END)
    ),
}
_SVR_THROUGH_ORIGIN = Estimator("LinearSVR", (_RIDGE_C, *_TO_THE_END), "svm")


def estimator(plan: Plan) -> Estimator:
    found = _ESTIMATORS[plan.scene.experiment.loss.measure, plan.penalty.name]
    if plan.fit.has_intercept:
        return found
    found = _SVR_THROUGH_ORIGIN if found.module == "svm" else found  # SVR always has a b
    return found._replace(options=(*found.options, "fit_intercept=False"))


def _destination(plan: Plan, name: str) -> Lines:
    method = plan.scene.experiment.method
    if method == "ols":
        return []
    if not plan.objective:
        return plan.note(f"solves_directly_{method}")
    return plan.note("own_way" if plan.objective.best else "no_best_fit", name=name)


def sklearn_fit(plan: Plan) -> Lines:
    name, options, _, needs = estimator(plan)
    # An attribute and not an argument, which scikit-learn before 1.7 would refuse.
    tolerance = [*plan.note("tolerance"), f"model.tol = {cutoff(plan)}"]
    found = "model.coef_, model.intercept_"
    if plan.objective:  # some have a row of weights for each class
        found = "model.coef_.ravel(), np.ravel(model.intercept_)[0]"
    return [
        *plan.note("create"),
        *plan.note("needs", version=needs) * bool(needs),
        *listing(f"model = {name}(", list(options), ")"),
        *tolerance * (plan.is_scaled and not plan.objective),
        "",
        *plan.note("fit"),
        *_destination(plan, name),
        *([] if plan.penalty.strength else ties(plan)),
        f"model.fit({plan.inputs}, y)",
        f"{plan.w}, {plan.b} = {found}",
    ]
