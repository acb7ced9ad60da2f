"""Whatever filters the pairs, the neighbors are those that all of D would give."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import isomap_ref as ir
from isomap_ref.common.neighbor_rules import KNeighborsRule, RadiusRule
from isomap_ref.common.sparse import SparseRows
from isomap_ref.fast.metrics import EUCLIDEAN, METRICS
from isomap_ref.fast.neighbors import DenseIndex, build_neighbor_index, dense, filters
from isomap_ref.fast.neighbors.filters import ProductFilter
from isomap_ref.fast.neighbors.index import select_neighbors

from support import assert_close, make_noise

pytestmark = pytest.mark.filterwarnings("ignore::isomap_ref.DisconnectedGraphWarning")


def replace_entry(X, index, value):
    X = X.copy()
    X[index] = value
    return X


def make_word_counts(n=160, vocabulary=900, seed=0):
    """Counts in short documents: a few common words and many rare ones."""
    rng = np.random.default_rng(seed)
    return rng.poisson(2 / np.arange(1, vocabulary + 1), (n, vocabulary)).astype(float)


WIDE = make_noise(160, 4) @ make_noise(4, 70, 1) + make_noise(160, 70, 2) / 10
BITS = (make_noise(160, 40) > 0).astype(float)
WORDS = replace_entry(make_word_counts(), (slice(None), 0), 1)
HARD_INPUTS = {
    "plain": WIDE,
    "an offset": WIDE + 1e8,
    "an outlier": replace_entry(WIDE, (0, 3), 1e9),
    "an outlier past float32": replace_entry(WIDE, (7, 3), 1e45),
    "a new outlier past float32": replace_entry(WIDE, (150, 3), 1e45),
    "clusters far apart": WIDE + 1e4 * (np.arange(160) % 2)[:, None],
    "a cluster that underflows": WIDE * np.where(np.arange(160) % 4, 1e-24, 1)[:, None],
    "huge": WIDE * 1e55,
    "large": WIDE * 1e13,
    "small": WIDE * 1e-10,
    "tiny": WIDE * 1e-55,
    "ties": BITS,
    "ties that float32 cannot see": BITS + make_noise(160, 40, 1) * 1e-7,
    "duplicates": np.vstack([WIDE[:80], WIDE[:40], WIDE[:40] + 1e-11]),
    "words": WORDS,
    # A round 1e8 would put some angles exactly on the edge of the tie tolerance.
    "words and a time stamp": replace_entry(
        WORDS, (slice(None), 1), np.pi * 1e8 + np.arange(160) % 7
    ),
    "a rare outlier": replace_entry(WORDS, (slice(3, 15), 800), 1e9),
    "opposite words": np.vstack([WORDS[:4], -WORDS[:4], WORDS[:4] * 3, -WORDS[4:8]]),
    "no word in common": np.eye(160)[:, ::-1],
}


def assert_chosen(edges, D, rule):
    tails, heads = np.nonzero(select_neighbors(D, rule))
    assert (edges.tails.tolist(), edges.heads.tolist()) == (tails.tolist(), heads.tolist())
    np.testing.assert_allclose(edges.lengths, D[tails, heads], rtol=1e-12, atol=1e-15 * D.min())


@pytest.mark.parametrize("store", [np.asarray, lambda X: SparseRows(sparse.csr_array(X))])
@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("case", HARD_INPUTS)
def test_find_neighbors_hard_data_matches_direct_differences(case, name, store):
    assert_matches_direct_differences(case, name, store)


@pytest.mark.parametrize("name", ["euclidean", "angular"])
@pytest.mark.parametrize("case", HARD_INPUTS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_product_filter_either_dtype_matches_direct_differences(case, name, dtype, monkeypatch):
    monkeypatch.setattr(filters, "MIN_FLOAT64_FEATURES", 0 if dtype is np.float64 else np.inf)
    assert ProductFilter(EUCLIDEAN, WIDE, np.arange(160)).Z.dtype == dtype
    assert_matches_direct_differences(case, name, np.asarray)


def assert_matches_direct_differences(case, name, store):
    X, metric = HARD_INPUTS[case], METRICS[name]
    n = len(X) * 3 // 4
    index = build_neighbor_index(store(X[:n]), name)
    prepared = metric.prepare_points(store(X))
    prepared = prepared.csr.toarray() if isinstance(prepared, SparseRows) else prepared
    A, B = prepared[:, None], prepared[:n]
    D = np.linalg.norm(A - B, 1 if name == "manhattan" else 2, axis=2)
    if name == "angular":  # unlike arccos, this is accurate near 0 and near π
        D = 2 * np.arctan2(D, np.linalg.norm(A + B, axis=2))
    duplicates = np.flatnonzero(index.representative != np.arange(n))
    assert (
        D[duplicates, index.representative[duplicates]] <= (1e-11 if name == "angular" else 0)
    ).all()
    radius = np.quantile(D[D > 0], 0.03)
    D[:, duplicates] = D[duplicates] = np.inf
    np.fill_diagonal(D, np.inf)
    assert D[:n].min() > 0
    for rule in KNeighborsRule(1), KNeighborsRule(7), RadiusRule(radius):
        assert_chosen(index.find_training_neighbors(rule), D[:n], rule)
        new = index.find_neighbors(metric.prepare_points(store(X[n:])), np.arange(len(X) - n), rule)
        assert_chosen(new, D[n:], rule)


@pytest.mark.parametrize("case", ["plain", "an offset", "an outlier", "large", "small", "ties"])
def test_product_filter_keeps_error_bound_and_resolves_most_rows(case):
    X, rows = HARD_INPUTS[case], np.arange(160)
    product_filter = ProductFilter(EUCLIDEAN, X, rows)
    ((_, rdist, norms),) = product_filter.iterate_rdist(X, rows, is_training=False)
    truth = ((X[:, None] - X) ** 2).sum(axis=2)
    assert product_filter.is_usable
    assert (np.abs(rdist - truth) <= product_filter.rtol * (norms[:, None] + truth)).all()
    assert (
        sum(
            len(resolved)
            for resolved, _, _ in product_filter.find_pairs(X, rows, KNeighborsRule(7), rows)
        )
        > 120
    )


def test_dense_index_many_points_prefers_partition_if_it_prunes(monkeypatch):
    monkeypatch.setattr(dense, "MIN_PARTITION_POINTS", 100)
    assert DenseIndex(make_noise(4000, 10), EUCLIDEAN).product_filter is not None
    assert DenseIndex(make_noise(4000, 1) @ make_noise(1, 10), EUCLIDEAN).product_filter is None


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, sparse.csc_array])
def test_sparse_features_match_dense_result(metric, kind):
    X, new = np.vstack([WORDS[:120], WORDS[:5]]), WORDS[115:]
    sparse_model = ir.Isomap(n_neighbors=2, metric=metric).fit(kind(X.astype(np.uint8)))
    sparse_model = pickle.loads(pickle.dumps(sparse_model))
    dense_model = ir.Isomap(n_neighbors=2, metric=metric).fit(X)
    assert_close(sparse_model.dist_matrix_, dense_model.dist_matrix_, 1e-12)
    for model, queries in (sparse_model, kind(new)), (sparse_model, new), (dense_model, kind(new)):
        assert_close(model.transform(queries), dense_model.transform(new), 1e-8)
    coordinates = np.array([[0.1, 0.2], [-0.3, 0.1]])
    assert_close(
        sparse_model.inverse_transform(coordinates),
        dense_model.inverse_transform(coordinates),
        1e-6,
    )


def test_sparse_features_stay_sparse():
    X = sparse.hstack([sparse.csr_array(WORDS), sparse.csr_array((160, 200_000))])  # or 257 MB
    tracemalloc.start()
    ir.Isomap(max_gigabytes=0.05).fit(X).transform(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6


def test_sparse_empty_rows_match_dense_result():
    X = replace_entry(WORDS, [5, 9], 0)
    model, dense_model = ir.Isomap().fit(sparse.csr_array(X)), ir.Isomap().fit(X)
    assert_close(model.dist_matrix_, dense_model.dist_matrix_, 1e-12)
    assert_close(model.transform(sparse.csr_array((1, 900))), dense_model.embedding_[[5]], 1e-8)
    with pytest.raises(ValueError, match="Row 5 of X is all zeros"):
        ir.Isomap(metric="angular").fit(sparse.csr_array(X))


@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "row 4, column 77"), (1e70, "too large"), (1j, "Complex")]
)
def test_sparse_invalid_entry_raises(value, message):
    X = replace_entry(WORDS.astype(type(value)), (4, 77), value)
    with pytest.raises(ValueError, match=message):
        ir.Isomap().fit(sparse.csr_array(X))
