"""A saved model embeds new rows as the original does."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import kneighbors_graph

import isomap_ref as ir
from isomap_ref.datasets import swiss_roll

from support import assert_close, compute_pairwise, make_noise

pytestmark = pytest.mark.filterwarnings("ignore::isomap_ref.IsomapWarning")

X, NEW = make_noise(120, 4) * [1, 9, 1, 3], make_noise(9, 4, seed=1)
WORDS = sparse.random_array((90, 400), density=0.04, rng=0).tocsr()
GRAPH = kneighbors_graph(X, 6, mode="distance")
ROLL = swiss_roll(300, seed=100)[0]
CASES = {
    "default": (ir.Isomap(), X, NEW),
    "standardized": (ir.Isomap(standardize=True, n_neighbors=np.int64(7)), X, NEW),
    "radius": (ir.Isomap(radius=2.0, metric="l1"), X, NEW),
    "complete": (ir.Isomap(radius=np.inf, metric="angular"), X, NEW),
    "landmarks": (ir.Isomap(n_landmarks=12, conformal=True), X, NEW),
    "repaired": (ir.Isomap(), ROLL, swiss_roll(200)[0]),
    "sparse points": (ir.Isomap(metric="angular"), WORDS[:80], WORDS[80:]),
    "table": (ir.Isomap(metric="precomputed"), compute_pairwise(X), compute_pairwise(NEW, X)),
    "graph": (ir.Isomap(metric="precomputed"), GRAPH, GRAPH),
    "graph, full rows": (ir.Isomap(metric="precomputed"), GRAPH, compute_pairwise(NEW, X)),
    "IsoP": (ir.IsoP(mode="supervised", regularizer=np.eye(4), standardize=True), X, NEW),
    "IsoP, sparse R": (ir.IsoP(regularizer=sparse.eye_array(4)), X, NEW),
    "PCA": (ir.ClassicalMDS(), X, NEW),
    "MDS of a metric": (ir.ClassicalMDS(metric="angular"), X, NEW),
    "MDS of distances": (
        ir.ClassicalMDS(metric="precomputed"),
        compute_pairwise(X),
        compute_pairwise(NEW, X),
    ),
}
ARRAYS = ["embedding_", "eigenvalues_", "components_", "dist_matrix_", "explained_variance_ratio_"]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "model.npz"
    frame = pd.DataFrame(X, columns=["a", "b", "größe", "d"])
    ir.save_model(ir.Isomap(standardize=True).fit(frame), path)
    return path


@pytest.mark.parametrize(("model", "training", "new"), CASES.values(), ids=CASES)
def test_load_model_round_trip_equals_original(model, training, new, tmp_path):
    model.fit(training, np.arange(training.shape[0]) % 3)
    ir.save_model(model, tmp_path / "model.npz")
    loaded = ir.load_model(tmp_path / "model.npz")
    assert_close(loaded.transform(new), model.transform(new), 1e-12)
    for name in ARRAYS:
        assert_close(getattr(loaded, name, 0), getattr(model, name, 0), 1e-12)
    for name in "graph_", "bridges_", "shortcuts_":
        assert getattr(loaded, name, None) == getattr(model, name, None)


def test_load_model_version_1_file_still_transforms():
    model = ir.load_model(Path(__file__).with_name("model_version_1.npz"))  # of the seven-point U
    assert_close(model.transform(pd.DataFrame({"x": [0], "y": [6]})), [[9]])


def test_load_model_keeps_column_names(path):
    model = ir.load_model(path)
    assert model.feature_names_in_.tolist() == ["a", "b", "größe", "d"]
    with pytest.raises(ValueError, match="columns seen in fit"):
        model.transform(pd.DataFrame(NEW, columns=["b", "a", "größe", "d"]))


@pytest.mark.parametrize(
    "columns",
    [range(4), pd.date_range("2020", periods=4), pd.MultiIndex.from_product([list("ab"), [1, 2]])],
)
def test_load_model_non_text_column_names_are_checked(columns, path):
    frame = pd.DataFrame(X, columns=columns)
    model = ir.ClassicalMDS().fit(frame)
    ir.save_model(model, path)
    assert_close(ir.load_model(path).transform(frame), model.embedding_)
    with pytest.raises(ValueError, match="columns seen in fit"):
        ir.load_model(path).transform(frame.iloc[:, ::-1])


def test_save_model_after_set_params_stores_fitted_parameters(tmp_path):
    model = ir.Isomap().fit(X).set_params(metric="manhattan")
    ir.save_model(model, tmp_path / "model.npz")
    assert_close(ir.load_model(tmp_path / "model.npz").transform(NEW), model.transform(NEW))


def test_save_model_unfitted_keeps_existing_file(path):
    before = path.read_bytes()
    with pytest.raises(ir.NotFittedError):
        ir.save_model(ir.Isomap(), path)
    assert path.read_bytes() == before


def test_load_model_damaged_file_raises_or_is_unaffected(path):
    content = path.read_bytes()
    expected = ir.load_model(path).transform(NEW)
    error_count = 0
    for position in range(0, len(content), 97):
        flipped = content[:position] + bytes([content[position] ^ 0x10]) + content[position + 1 :]
        for damaged in content[:position], flipped:
            path.write_bytes(damaged)
            try:
                model = ir.load_model(path)
            except ValueError as error:
                error_count += "is damaged" in str(error)
            else:
                assert np.array_equal(model.transform(NEW), expected)
    assert error_count > 1.5 * len(content) / 97


def test_load_model_missing_array_raises(path):
    arrays = dict(np.load(path))
    del arrays["scaler"]
    np.savez(path, **arrays)
    with pytest.raises(ValueError, match="is damaged"):
        ir.load_model(path)


def test_load_model_pickled_array_raises(path):
    np.savez(path, header=np.array([{}], dtype=object))
    with pytest.raises(ValueError, match="not written by save_model"):
        ir.load_model(path)


def test_load_model_newer_version_raises(path):
    np.savez(path, header=json.dumps({"version": 2}))
    with pytest.raises(ValueError, match="format version 2.*Upgrade"):
        ir.load_model(path)
