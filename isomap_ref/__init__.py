"""Isomap and IsoP in NumPy: a reference implementation to read, and estimators to run.

``isomap_ref.datasets``, ``isomap_ref.plots`` and ``isomap_ref.course`` are imported by name.
"""

from isomap_ref.common.messages import (
    DisconnectedGraphWarning,
    EigenvalueWarning,
    InputWarning,
    IsomapWarning,
    ModelSelectionWarning,
    OutOfSampleWarning,
    ShortcutWarning,
)
from isomap_ref.estimators.base import NotFittedError
from isomap_ref.estimators.isomap import Isomap
from isomap_ref.estimators.isop import IsoP
from isomap_ref.estimators.mds import ClassicalMDS
from isomap_ref.estimators.model_selection import estimate_dimension, sweep_neighbors
from isomap_ref.estimators.persistence import load_model, save_model
from isomap_ref.io.table import read_table
from isomap_ref.metrics import continuity, procrustes_error, residual_variance, trustworthiness
from isomap_ref.projection.lge import lge
from isomap_ref.reference import isomap, isop
from isomap_ref.stages.centering import double_center
from isomap_ref.stages.components import connected_components, join_pieces
from isomap_ref.stages.dijkstra import dijkstra, dijkstra_steps
from isomap_ref.stages.distances import distance_matrix
from isomap_ref.stages.floyd import floyd, floyd_steps
from isomap_ref.stages.graph import knn_graph, radius_graph
from isomap_ref.stages.jacobi import generalized_eigh, jacobi_eigh, jacobi_steps
from isomap_ref.stages.mds import classical_mds
from isomap_ref.stages.named_graph import Graph, NegativeCycleError
from isomap_ref.stages.paths import shortest_path
from isomap_ref.stages.power import power_iteration

__all__ = [
    "ClassicalMDS",
    "DisconnectedGraphWarning",
    "EigenvalueWarning",
    "Graph",
    "InputWarning",
    "IsoP",
    "Isomap",
    "IsomapWarning",
    "ModelSelectionWarning",
    "NegativeCycleError",
    "NotFittedError",
    "OutOfSampleWarning",
    "ShortcutWarning",
    "classical_mds",
    "connected_components",
    "continuity",
    "dijkstra",
    "dijkstra_steps",
    "distance_matrix",
    "double_center",
    "estimate_dimension",
    "floyd",
    "floyd_steps",
    "generalized_eigh",
    "isomap",
    "isop",
    "jacobi_eigh",
    "jacobi_steps",
    "join_pieces",
    "knn_graph",
    "lge",
    "load_model",
    "power_iteration",
    "procrustes_error",
    "radius_graph",
    "read_table",
    "residual_variance",
    "save_model",
    "shortest_path",
    "sweep_neighbors",
    "trustworthiness",
]
