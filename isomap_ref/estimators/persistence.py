"""Save a fitted estimator as a NumPy archive, with no pickle, and load it again.

The array ``header`` holds JSON: the format version, the estimator, its parameters and its column
names. Geodesics are not stored, but computed again from the stored graph or points.
"""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from isomap_ref.common.components import ConnectedComponents
from isomap_ref.common.edges import Edges
from isomap_ref.common.neighbor_rules import KNeighborsRule, RadiusRule
from isomap_ref.common.sparse import SparseRows
from isomap_ref.estimators.base import Estimator, FittedState, Scaler
from isomap_ref.estimators.isomap import Isomap, IsomapModel
from isomap_ref.estimators.isop import IsoP, LinearModel
from isomap_ref.estimators.mds import ClassicalMDS, DistanceModel, PrincipalAxesModel
from isomap_ref.fast.embedding import Embedding
from isomap_ref.fast.geodesics import compute_geodesics
from isomap_ref.fast.landmarks import compute_source_geodesics
from isomap_ref.fast.metrics import METRICS, compute_distance_matrix
from isomap_ref.fast.neighbors import NeighborIndex, build_neighbor_index
from isomap_ref.fast.neighbors.index import PointIndex
from isomap_ref.fast.neighbors.precomputed import DistanceMatrixIndex, SparseGraphIndex
from isomap_ref.projection.lge import Projection
from isomap_ref.validation.arrays import is_sparse
from isomap_ref.validation.distance_formats import DistanceKind, SparseDistances
from isomap_ref.validation.parameters import check_metric

FORMAT_VERSION = 1
ESTIMATORS: dict[str, Any] = {"Isomap": Isomap, "IsoP": IsoP, "ClassicalMDS": ClassicalMDS}

type Arrays = dict[str, Any]


def save_model(estimator: Estimator[Any], path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator, with its scaling and its column names, to an ``.npz`` file.

    The file holds what ``transform`` needs, which for ``Isomap`` includes the training data.

    Parameters
    ----------
    estimator : Isomap, IsoP or ClassicalMDS
    path : str or path-like
        An existing file is replaced only once the new one is complete.
    """
    name = next((name for name, cls in ESTIMATORS.items() if isinstance(estimator, cls)), None)
    if name is None:
        raise TypeError(f"estimator must be one of {', '.join(ESTIMATORS)}; got {estimator!r}.")
    arrays = _export_model(estimator._model)
    state = estimator._state
    if state.scaler is not None:
        arrays["scaler"] = np.array(state.scaler)
    header: dict[str, Any] = {
        "version": FORMAT_VERSION,
        "estimator": name,
        "params": state.params,
        "columns": state.columns and [c if isinstance(c, int) else str(c) for c in state.columns],
    }
    header["arrays"] = list(arrays)
    arrays["header"] = json.dumps(header, default=_convert_to_list)
    partial_path = Path(f"{path}.partial")
    try:
        with partial_path.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)


def _convert_to_list(value: Any) -> Any:
    return (value.toarray() if is_sparse(value) else np.asarray(value)).tolist()


def load_model(path: str | os.PathLike[str]) -> Any:
    """Read an estimator that ``save_model`` wrote. No code in the file is run.

    Parameters
    ----------
    path : str or path-like

    Returns
    -------
    Isomap, IsoP or ClassicalMDS
        Fitted. Loading an ``Isomap`` repeats the shortest paths of its fit.

    Raises
    ------
    ValueError
        If the file is damaged, is not a saved model, or has a newer format.
    """
    with open(path, "rb") as file:
        try:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            header = json.loads(str(arrays["header"]))
            if header["version"] <= FORMAT_VERSION:
                return _import_estimator(header, arrays)
        except MemoryError, ImportError:
            raise
        except Exception as error:  # zipfile, NumPy and JSON each have their own for damage
            raise ValueError(
                f"{path} is damaged, or was not written by save_model ({type(error).__name__}: "
                f"{error}). Restore it from a copy, or fit and save the model again."
            ) from error
    raise ValueError(
        f"{path} has format version {header['version']}, but this release reads versions up to "
        f"{FORMAT_VERSION}. Upgrade isomap_ref."
    )


def _import_estimator(header: dict[str, Any], arrays: Arrays) -> Any:
    arrays = {name: arrays[name] for name in header["arrays"]}  # a lost one must not pass as unused
    estimator = ESTIMATORS[header["estimator"]](**header["params"])
    if "components" in arrays:
        projection = Projection(arrays["eigenvalues"], arrays["components"], arrays["mean"])
        model: Any = LinearModel(projection, arrays["Y"])
        if "total_variance" in arrays:
            model = PrincipalAxesModel(projection, arrays["Y"], float(arrays["total_variance"]))
    else:
        estimator._check_size(len(arrays["Y"]), 1, None)
        import_model = _import_isomap if isinstance(estimator, Isomap) else _import_mds
        model = import_model(arrays, check_metric(estimator.metric))
    scaler = Scaler(*arrays["scaler"]) if "scaler" in arrays else None
    return estimator._set_state(FittedState(model, header["params"], header["columns"], scaler))


def _export_model(model: Any) -> Arrays:
    if isinstance(model, LinearModel):
        total_variance = getattr(model, "total_variance", None)
        arrays = model.projection._asdict() | {"Y": model.Y, "total_variance": total_variance}
    else:
        embedding = model.embedding
        arrays = {
            "landmarks": embedding.landmarks,
            "eigenvalues": embedding.eigenvalues,
            "Y": embedding.Y,
            "weights": embedding.weights,
        }
    if isinstance(model, DistanceModel):
        arrays |= {"X": model.points} if model.metric else {"D": model.embedding.geodesics}
    if isinstance(model, IsomapModel):
        arrays |= _export_index(model.index) | vars(model.rule)
        arrays |= {
            "edges": model.edges and _export_edges(model.edges),
            "labels": model.components.labels,
            "connecting_edges": _export_edges(Edges.from_list(model.components.connecting_edges)),
            "shortcuts": _export_edges(Edges.from_list(model.shortcuts)),
            "spacing": model.spacing,
            "is_given_graph": model.is_given_graph,
        }
    return {name: value for name, value in arrays.items() if value is not None}


def _import_embedding(arrays: Arrays, G: Any) -> Embedding:
    landmarks = arrays["landmarks"].astype(np.intp)
    return Embedding(G, landmarks, arrays["eigenvalues"], arrays["Y"], arrays["weights"])


def _import_mds(arrays: Arrays, metric_name: str) -> DistanceModel:
    if metric_name == "precomputed":
        return DistanceModel(_import_embedding(arrays, arrays["D"]))
    metric = METRICS[metric_name]
    D = compute_distance_matrix(arrays["X"], metric)
    return DistanceModel(_import_embedding(arrays, D), metric, arrays["X"])


def _import_isomap(arrays: Arrays, metric_name: str) -> IsomapModel:
    index = _import_index(arrays, metric_name)
    n = len(index)
    edges = _import_edges(arrays["edges"]) if "edges" in arrays else None
    if edges is None:
        G = compute_distance_matrix(index.training, METRICS[metric_name])
    elif len(arrays["landmarks"]) == n:
        G = compute_geodesics(edges, n)
    else:
        G = compute_source_geodesics(edges, n, arrays["landmarks"].astype(np.intp))
    return IsomapModel(
        index,
        KNeighborsRule(int(arrays["k"])) if "k" in arrays else RadiusRule(float(arrays["radius"])),
        _import_embedding(arrays, G),
        ConnectedComponents(arrays["labels"], _import_edges(arrays["connecting_edges"]).to_list()),
        edges,
        _import_edges(arrays["shortcuts"]).to_list(),
        arrays.get("spacing"),
        bool(arrays["is_given_graph"]),
    )


def _export_index(index: Any) -> Arrays:
    if not isinstance(index, PointIndex):
        return {
            "representative": index.representative,
            "column_sample": index.column_sample,
            "graph": index.training and _export_edges(index.training.edges),
        }
    if isinstance(index.X, SparseRows):
        return {
            f"X_{key}": getattr(index.X.csr, key) for key in ("data", "indices", "indptr", "shape")
        }
    return {"X": index.X}


def _import_index(arrays: Arrays, metric_name: str) -> NeighborIndex:
    if "X" in arrays:
        return build_neighbor_index(arrays["X"], metric_name)
    if "X_data" in arrays:
        from scipy.sparse import csr_array  # the model was fitted on a SciPy matrix

        parts = arrays["X_data"], arrays["X_indices"], arrays["X_indptr"]
        csr = csr_array(parts, shape=tuple(arrays["X_shape"]))
        csr.check_format(full_check=True)
        return build_neighbor_index(SparseRows(csr), metric_name)
    representative = arrays["representative"].astype(np.intp)
    n = len(representative)
    if "graph" in arrays:
        graph = SparseDistances(_import_edges(arrays["graph"]), (n, n))
        return SparseGraphIndex(graph, representative, n - 1, DistanceKind.GRAPH)
    sample = arrays.get("column_sample")
    return DistanceMatrixIndex(None, representative, n - 1, DistanceKind.TABLE, sample)


def _export_edges(edges: Edges) -> Any:
    return np.array([edges.tails, edges.heads, edges.lengths])


def _import_edges(array: Any) -> Edges:
    tails, heads, lengths = array
    return Edges(tails.astype(np.intp), heads.astype(np.intp), lengths)
