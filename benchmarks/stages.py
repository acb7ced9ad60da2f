"""Where the time goes: each stage's time, beside scikit-learn's time for the whole call."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn import manifold

import isomap_ref as ir
from benchmarks.measure import (
    Operation,
    make_shuffled_roll,
    measure_alternately,
    print_header,
    print_row,
)
from benchmarks.wide import make_documents, make_large_digits
from isomap_ref import datasets
from isomap_ref.estimators import isomap, model_selection

# Each column's name, and the function in estimators/isomap.py that it times.
FIT_STAGES = {
    "shortest paths": "compute_landmark_geodesics",
    "eigenvectors": "embed_geodesics",
    "shortcut check": "find_graph_repair",
}
TRANSFORM_STAGES = {"geodesics and coordinates": "embed_new_points"}


def _measure_stages(
    module: Any, stages: dict[str, str], operation: Operation, baseline: Operation
) -> list[str]:
    """Median milliseconds: of the baseline, of ours, of each of its stages, and of the rest."""
    runs: list[dict[str, float]] = []

    def call_timed(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        runs[-1][name] += time.perf_counter() - start
        return result

    def record_run() -> None:
        runs.append(defaultdict(float))
        operation()

    with ExitStack() as stack:
        for name in stages.values():
            timed = partial(call_timed, name, getattr(module, name))
            stack.enter_context(patch.object(module, name, timed))
        baseline_seconds, total = measure_alternately(baseline, record_run)
    parts = [median(run[name] for run in runs) for name in stages.values()]
    return [f"{1000 * s:,.0f}" for s in (baseline_seconds, total, *parts, total - sum(parts))]


def _generate_inputs(seed: int) -> Iterator[tuple[str, Any]]:
    rng = np.random.default_rng(seed)
    digits = datasets.digits()[0]
    yield "an S-curve of 150", rng.permutation(datasets.s_curve(150, seed=seed)[0])
    yield "300 in a cube", rng.uniform(size=(300, 3))
    yield "a folded roll of 300", make_shuffled_roll(300, seed)[0]
    yield "large digits, 700", make_large_digits(700, seed)
    yield "the digits", digits + rng.normal(scale=1e-3, size=digits.shape)
    yield "large digits, 5,000", make_large_digits(5000, seed)
    for n in (1000, 2000, 5000):
        yield f"a roll of {n:,}", make_shuffled_roll(n, seed)[0]


def time_stages(seed: int) -> None:
    models = ir.Isomap(n_neighbors=10), manifold.Isomap(n_neighbors=10)
    print_header("`fit`, ms", "scikit-learn", "ours", *FIT_STAGES, "neighbor graph")
    for name, X in _generate_inputs(seed):
        fits = [partial(model.fit, X) for model in models]
        print_row(name, *_measure_stages(isomap, FIT_STAGES, *fits))

    print()
    print_header("`transform` of 500, ms", "scikit-learn", "ours", *TRANSFORM_STAGES, "neighbors")
    for name, X in [
        ("a roll of 2,000", make_shuffled_roll(2500, seed)[0]),
        ("large digits, 700", make_large_digits(1200, seed)),
        ("sparse text, 1,500", make_documents(2000, seed)),
    ]:
        transforms = [partial(model.fit(X[500:]).transform, X[:500]) for model in models]
        print_row(name, *_measure_stages(isomap, TRANSFORM_STAGES, *transforms))

    print()
    _time_sweeps(seed)


def _time_sweeps(seed: int) -> None:
    stages = dict(list(FIT_STAGES.items())[:2])
    print_header(
        "`sweep_neighbors`, ms", "separate fits", "sweep", *stages, "the rest", "geodesics changed"
    )
    for name, X in [
        ("a roll of 1,000", make_shuffled_roll(1000, seed)[0]),
        ("large digits, 1,000", make_large_digits(1000, seed)),
    ]:
        models = [ir.Isomap(n_neighbors=k) for k in model_selection.DEFAULT_CANDIDATES]
        times = _measure_stages(
            model_selection,
            stages,
            partial(ir.sweep_neighbors, X),
            lambda X=X, models=models: [model.fit(X) for model in models],
        )
        changed = [
            1 - np.isclose(a.dist_matrix_, b.dist_matrix_, rtol=1e-12).mean()
            for a, b in pairwise(models)
        ]
        print_row(name, *times, f"{min(changed):.0%} to {max(changed):.0%}")
