import numpy as np
import pytest
import scipy.linalg
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from isomap_ref import IsoP, datasets, isop, lge, procrustes_error
from isomap_ref.projection.constraint import compute_noise_score, subtract_class_means

from support import assert_close, compute_pairwise, make_noise


def fit_supervised(X, y, **options):
    return IsoP(mode="supervised", n_neighbors=0, **options).fit(X, y)


def test_regularizer_small_example_matches_formula():
    X, y = [[0, 0], [2, 0], [4, 0], [6, 4]], list("aabb")
    run = isop(X, y, mode="supervised", n_neighbors=0)
    scatter = np.array([20 / 4, 8])  # the first column's 4 is less than one row's share of 20
    sparsity, noise_score = np.array([1 / 3, 3]), np.array([1 / 8, 1])
    R = 5 * np.sqrt(2 / 4) * np.diag(scatter * (1 + sparsity + 40 * noise_score))
    assert_close(run.constraint, np.array([[20, 12], [12, 12]]) + 0.1 * R)
    assert_close(lge(run.gram, X, 1, y=y).components, run.components)


def test_noise_score_small_example_matches_formula():
    """Column 1 repeats column 0's deviations, column 2 is unrelated, and 3 is the label."""
    Z = np.array([[-1, -1, 1, 0], [0, 0, -2, 0], [1, 1, 1, 0]], dtype=float)
    Z = np.vstack([Z, Z + [2, 0, 0, 1]])
    separation = np.array([(4 / 4) / 6, 1, 1, 0])
    correlation = np.array([(2 / 4) / 1, (2 / 4) / 1, 1, 0])
    noise_score = compute_noise_score(
        Z, subtract_class_means(Z, [np.arange(3), np.arange(3, 6)]), 2
    )
    assert_close(noise_score, separation * correlation**4)


def test_regularizer_keeps_suppressor_feature_and_penalizes_noise():
    y, (shared, independent, *others) = np.arange(200) % 2, make_noise(22, 200)
    X = np.column_stack([y + shared + independent / 3, shared, *others])
    weights = fit_supervised(X, y).components_[0]
    assert weights[1] < -0.7 * weights[0] < 0
    assert np.sum(weights[2:] ** 2) < 0.01


@pytest.mark.parametrize("options", [{}, {"n_pca": 8}, {"center": False}])
def test_supervised_output_is_whitened_within_classes(options):
    X, y = datasets.wine()
    run = isop(X, y, mode="supervised", n_components=3, **options)
    means = np.array([run.embedding[y == label].mean(axis=0) for label in y])
    A = run.components.T
    within_scatter = A.T @ run.constraint @ A - means.T @ means
    assert_close(within_scatter, within_scatter[0, 0] * np.eye(3))
    assert_close(np.linalg.norm(A[:, 0]), 1)


def test_supervised_unequal_classes_match_ridge_lda():
    X, y = build_calendar()
    kept = np.arange(len(y)) % (1 + y) == 0
    X, y = X[kept], y[kept]
    run = isop(X, y, mode="supervised", n_neighbors=0, n_components=5)
    means = np.array([X[y == label].mean(axis=0) for label in y]) - run.mean
    _, axes = scipy.linalg.eigh(means.T @ means, run.constraint - means.T @ means)
    assert procrustes_error(X @ axes, run.embedding) < 1e-12


@pytest.mark.parametrize("options", [{"ridge": 0}, {"regularizer": np.eye(13)}])
def test_supervised_without_default_penalty_has_unit_directions(options):
    model = fit_supervised(*datasets.wine(), **options)
    assert_close(np.linalg.norm(model.components_, axis=1), [1, 1])


@pytest.mark.parametrize("data", [datasets.wine, datasets.digits])
def test_supervised_rescaled_features_give_similar_embedding(data):
    X, y = (part[:178] for part in data())
    scaled = X * 10 ** np.random.default_rng(0).uniform(-3, 3, X.shape[1])
    embeddings = (fit_supervised(table, y).transform(table) for table in (X, scaled))
    assert procrustes_error(*embeddings) < 1e-8


@pytest.mark.parametrize("y", [[0, 0, 1, 1, 2, 2], [0, 1, 2, 3, 4, 5]])
def test_supervised_zero_within_scatter_separates_classes(y):
    X = np.column_stack([np.array(y) / 10, np.array(y) ** 2, np.ones(6)])
    Y = fit_supervised(X, y, n_components=2).transform(X)
    np.testing.assert_array_equal(compute_pairwise(Y) < 1e-9, np.equal.outer(y, y))


def test_regularizer_sparse_pixels_get_small_weights():
    X, y = (part[:300] for part in datasets.digits())
    is_rare = np.count_nonzero(X, axis=0) <= 5

    def measure_rare_weight(**options):
        model = fit_supervised(X, y, **options)
        weights = model.components_**2
        return np.mean(weights[:, is_rare].sum(axis=1) / weights.sum(axis=1))

    assert measure_rare_weight() < 0.05
    assert measure_rare_weight(regularizer=np.diag(300 * X.var(axis=0))) > 0.5


def add_outlier(X, y):
    X[0] += 20 * X.std(axis=0)
    return X, y


def add_heavy_tails(X, y):
    return X + X.std(axis=0) * np.random.default_rng(0).standard_t(2, X.shape) / 4, y


def build_noisy_classification():
    return make_classification(
        400, 60, n_informative=6, n_clusters_per_class=1, class_sep=1.5, random_state=0
    )


def add_noise_columns(X, y):
    return np.column_stack([X, make_noise(len(X), 60)]), y


def build_calendar():
    """The class is the month. One column all but names it, and one has tiny units."""
    day = np.arange(730) % 365
    others = make_noise(730, 4) * [1e-3, 1, 10, 1e3]
    return np.column_stack([day, others]), day * 12 // 365


@pytest.mark.parametrize(
    ("data", "per_class"),
    [
        (datasets.digits, 5),
        (datasets.digits, 10),
        (datasets.wine, 4),
        (datasets.wine, 30),
        (lambda: load_breast_cancer(return_X_y=True), 10),
        (lambda: add_outlier(*datasets.wine()), 30),
        (lambda: add_heavy_tails(*datasets.wine()), 30),
        (build_noisy_classification, 30),
        (lambda: add_noise_columns(*load_iris(return_X_y=True)), 15),
        (build_calendar, 10),
    ],
)
def test_supervised_accuracy_matches_shrinkage_lda(data, per_class):
    (X, y), rng, differences = data(), np.random.default_rng(0), []
    for _ in range(6):
        chosen = [rng.choice(np.flatnonzero(y == c), per_class, False) for c in np.unique(y)]
        train = np.union1d(np.concatenate(chosen), [0])
        test = np.setdiff1d(np.arange(len(y)), train)
        isop_model = IsoP(mode="supervised", n_neighbors=0)
        lda_model = LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto")
        embeddings = (
            model.fit(X[train], y[train]).transform(X) for model in (isop_model, lda_model)
        )
        is_correct = [
            y[train][compute_pairwise(Y[test], Y[train]).argmin(axis=1)] == y[test]
            for Y in embeddings
        ]
        differences.append(is_correct[0].mean() - is_correct[1].mean())
    assert np.mean(differences) > -0.02
