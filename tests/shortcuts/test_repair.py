import re
import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import kneighbors_graph

import isomap_ref as ir
from benchmarks.quality.curves import CURVES, sample_curve
from benchmarks.shapes import sample_shape
from isomap_ref import Isomap, ShortcutWarning, procrustes_error
from isomap_ref.datasets import digits, faces, swiss_roll

from support import assert_close, compute_pairwise

pytestmark = pytest.mark.filterwarnings(
    "ignore::isomap_ref.DisconnectedGraphWarning", "error::isomap_ref.ShortcutWarning"
)

SPARSE, SPARSE_TRUTH = swiss_roll(300, seed=1)  # folded at the default k


def build_isomap(k=10, **options):
    return Isomap(n_neighbors=k, cut_shortcuts=True, **options)


@pytest.mark.parametrize(
    ("k", "n", "jitter"), [(10, 500, 0), (10, 800, 0.4), (None, 300, 0), (None, 1000, 0.6)]
)
def test_repair_sparse_or_noisy_roll_unrolls(k, n, jitter):
    unrolled_count = 0
    for seed in range(900, 910):
        X, truth = swiss_roll(n, noise=jitter, seed=seed)
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = build_isomap(k).fit(X)
        is_unrolled = procrustes_error(truth, model.embedding_) < 0.05
        assert not is_unrolled or ShortcutWarning not in [warning.category for warning in caught]
        unrolled_count += is_unrolled
        assert_close(model.transform(X), model.embedding_, 1e-7)
    assert unrolled_count >= 9


@pytest.mark.parametrize(
    ("shape", "n", "k"),
    [
        ("spiral", 300, 20),
        ("long roll", 400, 8),
        ("roll in 50 dimensions", 500, 10),
        ("roll", 700, 30),
    ],
)
def test_repair_other_folded_shapes_unroll(shape, n, k):
    X, truth = sample_shape(shape, n, seed=900, noise=0.05)
    plain = Isomap(n_neighbors=k, cut_shortcuts=False).fit_transform(X)
    assert (
        procrustes_error(truth, build_isomap(k).fit_transform(X))
        < 0.02
        < procrustes_error(truth, plain)
    )


def test_repair_single_shortcut_is_removed():
    X, truth = swiss_roll(800, seed=5)
    model = build_isomap().fit(X)
    ((i, j, length),) = model.shortcuts_
    assert length == pytest.approx(np.linalg.norm(X[i] - X[j]))
    assert abs(truth[i, 0] - truth[j, 0]) > 50
    assert np.abs(model.transform(X[[i, j]] + 0.01) - model.embedding_[[i, j]]).max() < 0.5


def test_repair_default_graph_matches_reference_and_warns():
    with pytest.warns(ShortcutWarning, match="repaired") as caught:
        model, run = Isomap().fit(SPARSE), ir.isomap(SPARSE)
    assert procrustes_error(SPARSE_TRUTH, model.embedding_) < 0.05
    i, j, _ = model.shortcuts_[0]
    assert [f"{i}–{j}" in str(warning.message) for warning in caught] == [True, True]
    assert_close(model.dist_matrix_, run.geodesics, 1e-12)
    assert_close(model.shortcuts_, run.shortcuts)
    assert_close(model.bridges_, run.bridges)


def test_repair_graph_is_knn_graph_without_shortcuts_plus_added_edges():
    model, W = build_isomap(None).fit(SPARSE), ir.knn_graph(compute_pairwise(SPARSE), 5)
    knn_edges = {(i, j) for i, j in np.argwhere(np.triu(np.inf > W, 1)).tolist()}
    cut, added, used = (
        {edge[:2] for edge in edges} for edges in (model.shortcuts_, model.bridges_, model.graph_)
    )
    assert cut < knn_edges
    assert added
    assert used == (knn_edges - cut) | added


@pytest.mark.parametrize("rule", [{"n_neighbors": 5}, {"radius": 6.4}])
def test_repair_explicit_rule_keeps_graph_and_names_shortcut(implementation, rule):
    with pytest.warns(ShortcutWarning, match="A shortcut folds") as caught:
        G = implementation(SPARSE, 2, **rule)[0]
    i, j = map(int, re.search(r"rows (\d+) and (\d+)", str(caught[-1].message)).groups())
    assert abs(SPARSE_TRUTH[i, 0] - SPARSE_TRUTH[j, 0]) > 30
    D = compute_pairwise(SPARSE)
    W = ir.radius_graph(D, 6.4) if "radius" in rule else ir.knn_graph(D, 5)
    assert_close(G, ir.dijkstra(W), 1e-12)


def test_repair_disabled_keeps_graph(implementation):
    G = implementation(SPARSE, 2, cut_shortcuts=False)[0]
    assert_close(G, ir.dijkstra(ir.knn_graph(compute_pairwise(SPARSE), 5)), 1e-12)


def test_repair_unrepairable_fold_warns():
    X, _ = sample_shape("hairpin", 300, seed=4, noise=0.05)
    with pytest.warns(ShortcutWarning, match="may be folded"):
        assert build_isomap().fit(X).shortcuts_ == []


@pytest.mark.parametrize("seed", [60, 85, 106])
def test_repair_discrete_feature_is_not_cut(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.lognormal(size=(400, 2)), 2 * rng.poisson(0.3, 400)])
    assert Isomap().fit(X).shortcuts_ == []


@pytest.mark.parametrize("seed", [11, 45, 54, 64])
def test_repair_two_discrete_features_do_not_warn(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.lognormal(size=(400, 2)), rng.poisson(0.5, (400, 2))])
    assert build_isomap(8).fit(X).shortcuts_ == []


@pytest.mark.parametrize(
    ("prepare", "options"),
    [
        (np.copy, {"n_landmarks": 30}),
        (np.copy, {"n_components": 1}),
        (np.copy, {"n_components": 5}),
        (np.copy, {"conformal": True}),
        (np.copy, {"metric": "manhattan"}),
        (lambda X: np.vstack([X, X, X]), {}),
        (lambda X: X * 1e-40, {}),
        (compute_pairwise, {"metric": "precomputed"}),
        (lambda X: kneighbors_graph(X, 10, mode="distance"), {"metric": "precomputed"}),
    ],
)
def test_repair_with_other_options_unrolls(prepare, options):
    X, truth = swiss_roll(500, seed=3)
    model = build_isomap(**options).fit(prepare(X))
    assert model.shortcuts_
    assert abs(np.corrcoef(model.embedding_[:500, 0], truth[:, 0])[0, 1]) > 0.97


@pytest.mark.parametrize("k", [None, 6, 10])
@pytest.mark.parametrize(
    "shape",
    [
        "sphere",
        "ellipsoid",
        "thin torus",
        "tube",
        "ring",
        "linked rings",
        "touching circles",
        "ring with a tail",
        "Möbius band",
        "sheet with three holes",
    ],
)
def test_repair_unfolded_shape_is_not_cut(shape, k):
    assert build_isomap(k).fit(sample_shape(shape, 600, seed=900, noise=0.01).X).shortcuts_ == []


def test_repair_images_and_dense_roll_are_unchanged():
    for X in (digits()[0][:600], faces(200)[0], swiss_roll(2000)[0]):
        plain = Isomap(cut_shortcuts=False).fit_transform(X)
        assert np.array_equal(Isomap().fit_transform(X), plain)


@pytest.mark.parametrize("shape", ["ring with a tail", "tube", "sphere"])
def test_repair_unfolded_shape_as_graph_is_not_cut(shape):
    graph = kneighbors_graph(sample_shape(shape, 500, seed=0, noise=0.01).X, 10, mode="distance")
    assert build_isomap(None, metric="precomputed").fit(graph).shortcuts_ == []


def test_repair_rolled_slab_unrolls_in_three_dimensions():
    X, truth = swiss_roll(1000, seed=104)
    depth = np.random.default_rng(104).uniform(0, 10, (1000, 1))
    Y = build_isomap(12, n_components=3).fit_transform(np.hstack([X, depth]))
    assert procrustes_error(np.hstack([truth, depth]), Y) < 0.02


def test_repair_crossings_next_to_clear_case_are_removed():
    X, truth = swiss_roll(300, seed=102)
    assert procrustes_error(truth, build_isomap(None, metric="manhattan").fit_transform(X)) < 0.05


@pytest.mark.parametrize("seed", range(900, 905))
def test_repair_sparse_graph_with_landmarks_unrolls(seed):
    X, truth = swiss_roll(500, seed=seed)
    graph = kneighbors_graph(X, 10, mode="distance")
    model = build_isomap(None, metric="precomputed", n_landmarks=100).fit(graph)
    assert procrustes_error(truth, model.embedding_) < 0.05
    with pytest.warns(ShortcutWarning):
        Isomap(metric="precomputed", n_landmarks=100).fit(graph)


@pytest.mark.parametrize("seed", [11, 900, 901])
def test_repair_duplicated_rows_match_unique_rows(seed):
    X, _ = swiss_roll(200, seed=seed)
    expected = build_isomap(None).fit(X)
    actual = build_isomap(None).fit(np.repeat(X, 2, axis=0))
    assert expected.shortcuts_
    assert_close(actual.embedding_[::2], expected.embedding_, 1e-7)


def test_repair_roll_of_150_points_is_unrolled_or_warns():
    unrolled_count = 0
    for seed in range(30):
        X, truth = swiss_roll(150, seed=seed)
        with warnings.catch_warnings(record=True, action="always") as caught:
            Y = Isomap().fit_transform(X)
        is_unrolled = procrustes_error(truth, Y) < 0.05
        assert is_unrolled or ShortcutWarning in [warning.category for warning in caught], seed
        unrolled_count += is_unrolled
    assert unrolled_count >= 10


def make_incomplete_table(X, missing_fraction, seed):
    is_missing = np.triu(np.random.default_rng(seed).random((len(X),) * 2) < missing_fraction, 1)
    return np.where(is_missing | is_missing.T, np.inf, compute_pairwise(X))


@pytest.mark.parametrize(
    ("seed", "fraction"), [(900, 0.4), (901, 0.4), (902, 0.4), (100, 0.45), (102, 0.45)]
)
def test_repair_table_with_missing_pairs_unrolls(seed, fraction):
    X, truth = swiss_roll(600, seed=seed)
    D = make_incomplete_table(X, fraction, seed)
    Y = build_isomap(None, metric="precomputed").fit_transform(D)
    assert procrustes_error(truth, Y) < 0.05


@pytest.mark.parametrize("is_sparse", [False, True])
def test_repair_folded_table_with_most_pairs_missing_warns(is_sparse):
    D = make_incomplete_table(swiss_roll(600, seed=7000)[0], 0.7, seed=7000)
    D = sparse.csr_array(np.nan_to_num(D, posinf=0)) if is_sparse else D
    with pytest.warns(ShortcutWarning, match="fold"):
        Isomap(metric="precomputed", n_neighbors=5).fit(D)


@pytest.mark.parametrize("k", [None, 10])
def test_repair_binary_feature_neither_cuts_nor_warns(k):
    for seed in range(18):
        rng = np.random.default_rng(seed)
        X = np.column_stack([rng.normal(size=(300, 2)), rng.integers(2, size=300)])
        assert Isomap(n_neighbors=k).fit(X).shortcuts_ == []


def test_repair_hairpin_with_planar_layers_is_not_taken_for_discrete_feature():
    with pytest.warns(ShortcutWarning):
        Isomap(n_neighbors=10).fit(sample_shape("hairpin", 300, seed=900).X)


@pytest.mark.parametrize("feature_count", [4, 5])
def test_repair_solid_cube_neither_cuts_nor_warns(feature_count):
    for seed in range(4):
        X = np.random.default_rng(seed).random((600, feature_count))
        assert Isomap(n_neighbors=12, n_components=3).fit(X).shortcuts_ == []


def test_repair_dense_roll_is_not_taken_for_parallel_planes():
    for seed in range(10_000, 10_010):
        assert build_isomap(20).fit(sample_shape("roll", 1000, seed).X).shortcuts_


def test_repair_loop_with_missing_frames_stays_closed():
    t = np.arange(3, 180) * 2 * np.pi / 180
    X = np.exp(30 * (np.cos(t[:, None] - np.arange(64) * 2 * np.pi / 64) - 1))
    assert (
        procrustes_error(np.column_stack([np.cos(t), np.sin(t)]), Isomap().fit_transform(X)) < 0.01
    )


@pytest.mark.parametrize("spacing", ["even", "jittered"])
@pytest.mark.parametrize("curve", CURVES)
def test_repair_closed_loop_is_not_made_worse(curve, spacing):
    for seed in range(900, 904):
        X, truth = sample_curve(curve, 170, seed, spacing)
        plain_error = procrustes_error(truth, Isomap(cut_shortcuts=False).fit_transform(X))
        with warnings.catch_warnings(action="ignore", category=ShortcutWarning):
            assert procrustes_error(truth, Isomap().fit_transform(X)) < plain_error + 0.01


def test_repair_sampling_gap_in_circle_is_closed():
    closed_counts = {False: 0, True: 0}
    for seed in range(900, 930):
        X, truth = sample_curve("noisy circle", 100, seed, "random")
        for should_cut in closed_counts:
            with warnings.catch_warnings(record=True, action="always") as caught:
                Y = Isomap(cut_shortcuts=should_cut).fit_transform(X)
            is_closed = procrustes_error(truth, Y) < 0.05
            has_warned = ShortcutWarning in [warning.category for warning in caught]
            assert has_warned == (should_cut and not is_closed), seed
            closed_counts[should_cut] += is_closed
    assert closed_counts[False] < 20
    assert closed_counts[True] >= 28


@pytest.mark.parametrize("n_landmarks", [None, 10])
def test_repair_closing_edge_matches_reference_and_warns(n_landmarks):
    t = np.delete(np.arange(120), [*range(5), *range(60, 65)]) * 2 * np.pi / 120
    X = np.column_stack([np.cos(t), np.sin(t)])
    with pytest.warns(ShortcutWarning, match="Edges added across gaps: 1"):
        model = Isomap(n_landmarks=n_landmarks).fit(X)
    assert [edge[:2] for edge in model.bridges_] == [(0, 109), (54, 55)]
    assert_close(model.bridges_, ir.isomap(X, cut_shortcuts=True).bridges)
    assert_close(model.transform(X), model.embedding_, 1e-7)
    assert len(Isomap(n_neighbors=5, cut_shortcuts=True).fit(X).bridges_) == 1


@pytest.mark.parametrize(
    ("spacing", "degrees"), [("even", 340), ("jittered", 330), ("random", 310)]
)
@pytest.mark.parametrize("curve", ["noisy circle", "ellipse", "shifting peak"])
def test_repair_open_arc_stays_open(curve, spacing, degrees):
    for seed in range(900, 905):
        X, truth = sample_curve(curve, 120, seed, spacing, degrees)
        actual = Isomap(n_components=1).fit_transform(X)
        assert procrustes_error(truth, actual) < 0.05


@pytest.mark.parametrize("seed", [10_002, 10_027])
def test_repair_arc_with_ambiguous_gap_stays_open_and_warns(seed):
    X, truth = sample_curve("ellipse", 100, seed, "random", 330)
    with pytest.warns(ShortcutWarning, match="may be a closed loop"):
        assert procrustes_error(truth, Isomap().fit_transform(X)) < 0.05


@pytest.mark.parametrize(
    ("shape", "n", "seed"),
    [
        ("sphere", 120, 12_000),
        ("torus", 120, 12_000),
        ("linked rings", 120, 10_002),
        ("linked rings", 120, 12_000),
    ],
)
def test_repair_sparse_unfolded_shape_neither_cuts_nor_warns(shape, n, seed):
    assert Isomap().fit(sample_shape(shape, n, seed).X).shortcuts_ == []


@pytest.mark.parametrize(("seed", "noise"), [(14_000, 0), (14_001, 0.02)])
def test_repair_planar_surface_with_holes_neither_cuts_nor_warns(seed, noise):
    assert Isomap().fit(sample_shape("sheet with three holes", 500, seed, noise).X).shortcuts_ == []


@pytest.mark.parametrize("seed", [1, 29, 31])
def test_repair_cube_is_not_taken_for_surface(seed):
    assert Isomap().fit(np.random.default_rng(seed).random((200, 3))).shortcuts_ == []


@pytest.mark.parametrize(
    ("n", "seed"),
    [(150, 11_004), (150, 11_042), (150, 11_051), (150, 11_302), (300, 11_029), (300, 11_039)],
)
def test_repair_folded_roll_is_not_silent(n, seed):
    with pytest.warns(ShortcutWarning):
        Isomap().fit(sample_shape("roll", n, seed).X)


@pytest.mark.parametrize(
    ("n", "seed"), [(200, 18_020), (150, 40_189), (150, 41_187), (200, 41_242)]
)
def test_repair_correct_knot_gets_no_edges_between_strands(n, seed):
    X, truth = sample_curve("knot", n, seed, "random")
    assert procrustes_error(truth, Isomap(cut_shortcuts=True).fit_transform(X)) < 0.01


@pytest.mark.parametrize("seed", [880_108, 880_350, 19_318, 19_990, 30_215, 50_049, 52_464])
def test_repair_coiled_roll_with_weak_evidence_is_not_silent(seed):
    with pytest.warns(ShortcutWarning):
        Isomap().fit(swiss_roll(150, seed=seed)[0])


@pytest.mark.parametrize("seed", [8116, 8178])
def test_repair_unevenly_sampled_roll_is_not_silent(seed):
    X, _ = swiss_roll(300, seed=seed)
    with pytest.warns(ShortcutWarning):
        Isomap().fit(np.vstack([X, X[:30] + 1e-6]))


@pytest.mark.parametrize("n_landmarks", [None, 50])
@pytest.mark.parametrize("seed", range(900, 905))
def test_repair_explicit_rule_names_shortcut_without_full_search(seed, n_landmarks, monkeypatch):
    monkeypatch.delattr("isomap_ref.shortcuts.repair.find_cut")
    X, truth = swiss_roll(300, seed=seed)
    with pytest.warns(ShortcutWarning, match="A shortcut folds") as caught:
        model = Isomap(n_neighbors=10, n_landmarks=n_landmarks).fit(X)
    i, j = map(int, re.search(r"rows (\d+) and (\d+)", str(caught[-1].message)).groups())
    assert (i, j) in [edge[:2] for edge in model.graph_]
    assert abs(truth[i, 0] - truth[j, 0]) > 30
