"""How often the graph repair unrolls folded data, and how often it harms other data."""

import warnings
from itertools import product

import numpy as np

from benchmarks.measure import Dataset, print_header, print_row
from benchmarks.quality.curves import CURVES, SPACINGS, sample_curve
from benchmarks.quality.inputs import sample_rows
from benchmarks.shapes import UNFOLDED_SHAPES, sample_shape
from isomap_ref import Isomap, ShortcutWarning, datasets, procrustes_error
from isomap_ref.common.arrays import Matrix

ERROR_TOLERANCE = 0.05  # in Procrustes error against the true coordinates
NEIGHBOR_COUNTS = None, 8, 15
MAX_ROWS = 1000
CURVE_SIZES = 100, 130, 150, 160, 170, 180, 200, 250, 300, 400
ARC_DEGREES = 360, 330, 300

# The shape, its point count, its noise, k (None for the default), and the number of samples.
FOLDED_CASES = [
    ("roll", 100, 0.0, None, 20),
    ("roll", 150, 0.0, None, 100),
    ("roll", 200, 0.0, None, 50),
    ("roll", 300, 0.0, None, 100),
    ("roll", 1000, 0.6, None, 20),
    ("roll", 500, 0.0, 10, 50),
    ("roll", 800, 0.4, 10, 20),
    ("roll", 1000, 0.0, 20, 10),
    ("long roll", 400, 0.2, 8, 20),
    ("roll with a hole", 500, 0.0, 10, 20),
    ("roll in 50 dimensions", 500, 0.05, 10, 20),
    ("spiral", 150, 0.3, 8, 20),
    ("helix", 400, 0.02, 20, 20),
    ("hairpin", 300, 0.05, 10, 20),
]


def _fit_isomap(X: Matrix, k: int | None, should_cut: bool) -> tuple[Isomap, str]:
    """The fit, and the text of its ``ShortcutWarning``, which is empty if there is none."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = Isomap(n_neighbors=k, cut_shortcuts=should_cut).fit(X)
    return model, "".join(str(item.message) for item in caught if item.category is ShortcutWarning)


def _compare_repair(X: Matrix, truth: Matrix, k: int | None) -> tuple[float, float, bool, bool]:
    """The errors without and with the repair, whether edges were cut, and whether it warned."""
    plain, _ = _fit_isomap(X, k, should_cut=False)
    repaired, message = _fit_isomap(X, k, should_cut=True)
    before, after = (procrustes_error(truth, model.embedding_) for model in (plain, repaired))
    return before, after, bool(repaired.shortcuts_), bool(message)


def print_folded_shapes(seed: int) -> None:
    outcomes = "correct before", "correct after", "cut, but wrong", "warned", "silent", "harmed"
    print_header("shape", "points", "noise", "k", "samples", *outcomes, "false warning")
    for name, n, noise, k, sample_count in FOLDED_CASES:
        samples = (sample_shape(name, n, seed + i, noise) for i in range(sample_count))
        results = [_compare_repair(X, truth, k) for X, truth in samples]
        before, after, is_cut, has_warned = map(np.array, zip(*results, strict=True))
        is_wrong = after >= ERROR_TOLERANCE
        masks = [
            before < ERROR_TOLERANCE,
            ~is_wrong,
            is_wrong & is_cut,
            is_wrong & has_warned,
            is_wrong & ~is_cut & ~has_warned,
            after > before + ERROR_TOLERANCE,
            ~is_wrong & has_warned,
        ]
        print_row(name, n, noise, k or "default", sample_count, *np.sum(masks, axis=1))


def print_curves(seed: int) -> None:
    outcomes = "wrong before", "repaired", "harmed", "warned", "false warning"
    print_header("curve", "degrees", "samples", *outcomes)
    for degrees, name in product(ARC_DEGREES, CURVES):
        results = [
            _compare_repair(*sample_curve(name, n, seed + i, spacing, degrees), k=None)
            for i, (n, spacing) in enumerate(product(CURVE_SIZES, SPACINGS))
        ]
        before, after, _, has_warned = map(np.array, zip(*results, strict=True))
        is_wrong = before >= ERROR_TOLERANCE
        is_repaired = is_wrong & (after < ERROR_TOLERANCE)
        is_false_warning = has_warned & (after < ERROR_TOLERANCE)
        is_harmed = after > before + ERROR_TOLERANCE
        masks = [is_wrong, is_repaired, is_harmed, has_warned & ~is_false_warning, is_false_warning]
        print_row(name, degrees, len(results), *np.sum(masks, axis=1))


def print_unfolded_data(seed: int, external: dict[str, Dataset]) -> None:
    print_header("data, at the default k, 8 and 15", "fits", "cut", "fold warning", "loop warning")
    groups = {
        f"{len(UNFOLDED_SHAPES)} shapes of {n} points": [
            sample_shape(name, n, seed + i, noise).X
            for name, (i, noise) in product(UNFOLDED_SHAPES, enumerate([0, 0.02]))
        ]
        for n in (120, 200, 500)
    }
    rng = np.random.default_rng(seed)
    groups["cubes of 3 and 4 dimensions"] = [
        rng.random((n, p)) for n, p, _ in product((200, 600), (3, 4), range(8))
    ]
    for name, data in (external | {"digits": Dataset(datasets.digits()[0])}).items():
        groups[name] = [sample_rows(MAX_ROWS, data, seed).X]
    for name, group in groups.items():
        fits = (_fit_isomap(X, k, should_cut=True) for X, k in product(group, NEIGHBOR_COUNTS))
        outcomes = np.array(
            [(bool(model.shortcuts_), "folded" in text, "loop" in text) for model, text in fits]
        )
        print_row(name, len(outcomes), *outcomes.sum(axis=0))
