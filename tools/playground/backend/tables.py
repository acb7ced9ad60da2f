"""Load a sample or a visitor's CSV file, and embed its rows."""

import warnings
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import isomap_ref as ir
import numpy as np
from isomap_ref import datasets
from isomap_ref.common.arrays import Matrix
from isomap_ref.course.baselines import fit_pca
from isomap_ref.course.saving import format_embedding
from isomap_ref.io.parsing import NA_VALUES, RawTable, read_raw_table

MAX_COLUMN_COUNT = 1000
MIN_ROW_COUNT = 4
HEADER_VALUES = {"auto": None, "yes": True, "no": False}

# The table that was loaded last. It stays here, so that only parameters cross from the page.
_loaded: dict[str, Any] = {}


def _store_table(X: Matrix, ids: Any, labels: Any) -> dict[str, Any]:
    """Keep the rows without missing values, and return their ``Dataset``."""
    is_complete = np.isfinite(X).all(axis=1)
    if is_complete.sum() < MIN_ROW_COUNT:
        raise ValueError(
            f"The table needs at least {MIN_ROW_COUNT} rows without a missing value; got "
            f"{is_complete.sum()}. If a column is mostly empty, set it to drop."
        )
    ids = ids[is_complete].tolist()
    labels = None if labels is None else labels[is_complete].astype(str).tolist()
    _loaded.update(X=X[is_complete], ids=ids, labels=labels)
    return {
        "ids": [value if isinstance(value, str) else f"row {value}" for value in ids],
        "labels": labels or [],
        "feature_count": X.shape[1],
        "incomplete_row_count": len(X) - len(ids),
    }


def load_sample(name: str) -> dict[str, Any]:
    """Load the digits, the wines or a Swiss roll of 2,000 points."""
    loaders: dict[str, Any] = {
        "digits": datasets.digits,
        "wine": datasets.wine,
        "roll": lambda: (datasets.swiss_roll(2000)[0], None),
    }
    X, labels = loaders[name]()
    dataset = _store_table(X, np.arange(len(X)), labels)
    if name == "digits":
        dataset["images"] = X.astype(np.uint8).ravel()
    return {"columns": [], "roles": [], "dataset": dataset}


def _choose_roles(raw: RawTable) -> list[str]:
    """Of the text columns, the first with repeats gives the labels, the first without the IDs."""
    roles: list[str] = []
    for index, name in enumerate(raw.header):
        cells = raw.columns[index]
        if NA_VALUES.issuperset(map(str.lower, cells)):
            role = "drop"
        elif index == 0 and not name:  # row names, as read_table takes them
            role = "ids"
        elif raw.is_numeric(index):
            role = "feature"
        else:
            role = "ids" if len(set(cells)) == len(cells) else "labels"
        roles.append("drop" if role != "feature" and role in roles else role)
    return roles


def load_file(
    file_name: str,
    content: memoryview,
    encoding: str,
    header: str,
    decimal: str,
    skip: list[int],
    roles: list[str] | None = None,
) -> dict[str, Any]:
    """Load a CSV file. After an error, return its columns too, so that roles can be corrected."""
    result: dict[str, Any] = {"columns": [], "roles": []}
    options: dict[str, Any] = {"encoding": encoding, "skip": skip, "header": HEADER_VALUES[header]}
    with TemporaryDirectory() as directory, chdir(directory):
        Path(file_name).write_bytes(content)
        try:
            raw = read_raw_table(file_name, **options)
            if (count := len(raw.names)) > MAX_COLUMN_COUNT:
                raise ValueError(
                    f"The file has {count:,} columns; the limit is {MAX_COLUMN_COUNT:,}."
                )
            result.update(columns=raw.names, roles=roles or _choose_roles(raw))
            for name, role in zip(result["columns"], result["roles"], strict=True):
                if role in ("labels", "ids"):
                    options[role] = name
                elif role != "feature":
                    options.setdefault(role, []).append(name)
            table = ir.read_table(
                file_name, decimal=None if decimal == "auto" else decimal, **options
            )
            result["dataset"] = _store_table(table.X, table.ids, table.labels)
        except ValueError as error:
            result["error"] = str(error)
    return result


def embed_dataset(
    method: str, k: int, dimension_count: int, standardize: bool, supervised: bool
) -> dict[str, Any]:
    """Embed the loaded table by Isomap, PCA or IsoP."""
    X, labels = _loaded["X"], _loaded["labels"]
    if standardize:
        X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    with warnings.catch_warnings(record=True, action="always") as caught:
        if method == "Isomap":
            Y = ir.Isomap(n_neighbors=k, n_components=dimension_count).fit_transform(X)
        elif method == "PCA":
            Y = fit_pca(X, dimension_count).apply(X)
        else:
            mode = "supervised" if supervised else "knn"
            model = ir.IsoP(n_neighbors=k, n_components=dimension_count, mode=mode)
            Y = model.fit_transform(X, labels if supervised else None)
    return {
        "coordinates": np.pad(Y, [(0, 0), (0, 3 - Y.shape[1])]).ravel(),
        "warnings": [str(warning.message) for warning in caught],
        "csv": format_embedding(Y, _loaded["ids"], labels),
    }
