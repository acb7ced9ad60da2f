"""Heat maps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from isomap_ref.common.arrays import Mask, Matrix
from isomap_ref.plots.annotations import check_names
from isomap_ref.plots.figures import (
    DISTANCE_COLORS,
    SIGNED_COLORS,
    add_colorbar,
    get_or_create_axes,
    panels,
    round_significant,
    set_axes_text,
    set_category_ticks,
)
from isomap_ref.stages.graph_formats import has_vertex_names
from isomap_ref.stages.named_graph import Graph
from isomap_ref.validation.arrays import check_array

NO_EDGE_COLOR = "#DCE3E8"
HIGHLIGHT_COLOR = "#00A86B"
# Entries are always written up to the first size, and up to the second if the font is legible.
SMALL_MATRIX_SIZE = 8
MAX_ANNOTATED_SIZE = 25
MIN_FONT_SIZE = 6
MAX_IMAGE_SIZE = 240  # about the pixels of a small panel, so that resampling drops no entry


def matrix(
    M: Any,
    title: str = "",
    *,
    ax: Any = None,
    unit: str | None = None,
    signed: bool | None = None,
    largest: float | None = None,
    mark: Mask | None = None,
    axes: tuple[str, str] | None = None,
    bar: bool = True,
    names: Iterable[Any] | None = None,
) -> AxesImage:
    """Draw a heat map, with inf in light gray. Up to 25 rows show their entries, if they fit.

    Parameters
    ----------
    M : array-like of shape (m, n), or a graph with named vertices
    title : str
    ax : Axes, optional
        By default a new figure is created, large enough for the entries.
    unit : str, optional
        The colorbar's label.
    signed : bool, optional
        Use a diverging scale, blue below 0 and red above, and not one from dark to bright.
        By default, True if an entry is negative.
    largest : float, optional
        The upper limit of the color scale.
    mark : array-like of bool, of shape (m, n), optional
        The entries to outline.
    axes : (str, str), optional
        The labels of the horizontal and the vertical axis.
    bar : bool
        Whether to draw a colorbar.
    names : iterable, optional
        Tick labels for a square matrix. By default, the vertex names of a ``Graph``, of its
        shortest-path matrix, or of a DataFrame whose index equals its columns.

    Returns
    -------
    AxesImage
    """
    M = _convert_named_graph(M)
    names = _get_vertex_names(M) if names is None else names
    M = _get_entries(M, "M")
    if names is not None and M.shape[0] != M.shape[1]:
        raise ValueError(f"M must be square if names is given; got shape {M.shape}.")
    texts = None if names is None else check_names(names, len(M))
    is_medium = SMALL_MATRIX_SIZE < max(M.shape) <= MAX_ANNOTATED_SIZE
    side = max(4.4, 2 + 0.4 * max(M.shape)) if is_medium else 4.4
    ax = get_or_create_axes(ax, (side + 1, side))
    has_negative, magnitude = _compute_scale([M])
    if max(M.shape) > MAX_IMAGE_SIZE and np.isinf(M).any():
        magnitude *= 1.5  # a large graph's edges are single pixels, invisible in a light color
    signed = has_negative if signed is None else signed
    largest = largest or magnitude
    image = ax.imshow(
        _downsample_matrix(M),
        cmap=(SIGNED_COLORS if signed else DISTANCE_COLORS).with_extremes(bad=NO_EDGE_COLOR),
        vmin=-largest if signed else 0,
        vmax=largest,
        extent=(-0.5, M.shape[1] - 0.5, M.shape[0] - 0.5, -0.5),
        interpolation="nearest",
        aspect="equal" if M.shape[0] == M.shape[1] else "auto",
    )
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    if max(M.shape) <= MAX_ANNOTATED_SIZE:
        _write_entries(ax, image, M, largest)
    for axis in (ax.xaxis, ax.yaxis):
        if texts is None:
            tick_count = max(*M.shape, SMALL_MATRIX_SIZE) if ax.texts else 4
            axis.set_major_locator(MaxNLocator(tick_count, integer=True, min_n_ticks=1))
        else:
            set_category_ticks(axis, texts)
    for i, j in np.argwhere(mark) if mark is not None else []:
        draw_outline(ax, (j - 0.43, i - 0.43), (0.86, 0.86), HIGHLIGHT_COLOR)
    if bar:
        unit = unit or ("value" if signed else "distance")
        add_colorbar(ax, image, unit + (" (gray: ∞)" if np.isinf(M).any() else ""))
    set_axes_text(ax, title, *(axes or (("to", "from") if texts else ("point j", "point i"))))
    return image


def matrix_row(
    named: Mapping[str, Any],
    *,
    on: Sequence[Any] | None = None,
    marks: Mapping[str, Mask] | None = None,
    **options: Any,
) -> list[AxesImage]:
    """Draw several heat maps with one color scale and one colorbar.

    Parameters
    ----------
    named : mapping of str to array-like
        The matrices, by title.
    on : sequence of Axes, optional
        One for each matrix. By default a new figure is created.
    marks : mapping of str to array-like of bool, optional
        The entries to outline, by title.
    **options
        Passed to :func:`matrix`.

    Returns
    -------
    list of AxesImage
    """
    on = panels(len(named), size=(min(4.4, 11 / len(named)), 3.6)) if on is None else on
    signed, largest = _compute_scale([_get_entries(M, title) for title, M in named.items()])
    options = {"signed": signed, "largest": largest} | options
    bar = options.pop("bar", True)
    images = []
    for (title, M), ax in zip(named.items(), on, strict=True):
        mark = (marks or {}).get(title)
        images.append(matrix(M, title, ax=ax, mark=mark, bar=bar and ax is on[-1], **options))
        if ax is not on[0]:
            ax.set_ylabel("")
    return images


def grid(
    values: Matrix,
    rows: Sequence[float],
    columns: Sequence[float],
    *,
    axes: tuple[str, str],
    unit: str,
    title: str = "",
    ax: Any = None,
) -> AxesImage:
    """Draw the results of a grid search over two parameters.

    Parameters
    ----------
    values : array-like of shape (len(rows), len(columns))
    rows, columns : sequence
        The two parameters' values.
    axes, unit, title, ax
        As in :func:`matrix`.

    Returns
    -------
    AxesImage
    """
    ax = get_or_create_axes(ax)
    image = matrix(values, title, ax=ax, unit=unit, axes=axes)
    ax.set_xticks(range(len(columns)), map(str, columns), parse_math=False)
    ax.set_yticks(range(len(rows)), map(str, rows), parse_math=False)
    return image


def draw_outline(
    ax: Any, corner: tuple[float, float], size: tuple[float, float], color: str
) -> None:
    """Draw a rectangle with a white border, so that it is visible on any color."""
    effects = [withStroke(linewidth=3.4, foreground="w")]
    style = {"fill": False, "color": color, "lw": 2, "path_effects": effects, "clip_on": False}
    ax.add_patch(Rectangle(corner, *size, **style))  # type: ignore[arg-type]


def _convert_named_graph(M: Any) -> Any:
    return Graph(M) if has_vertex_names(M) and not hasattr(M, "columns") else M


def _get_entries(M: Any, parameter: str) -> Matrix:
    M = _convert_named_graph(M)
    return M.weights if isinstance(M, Graph) else check_array(M, parameter)


def _get_vertex_names(M: Any) -> Any:
    if hasattr(M, "columns"):
        return M.columns if list(getattr(M, "index", ())) == list(M.columns) else None
    return getattr(M, "names", None)


def _compute_scale(matrices: list[Matrix]) -> tuple[bool, float]:
    """Whether any entry is negative beyond rounding, and the largest finite magnitude."""
    minimum = min(np.min(M, initial=0, where=np.isfinite(M)) for M in matrices)
    magnitude = max(-minimum, *(np.max(M, initial=0, where=np.isfinite(M)) for M in matrices))
    return bool(minimum < -1e-12 * magnitude), float(magnitude) or 1.0


def _downsample_matrix(M: Matrix) -> Matrix:
    """At most MAX_IMAGE_SIZE blocks along each axis. A block shows its mean, or its outlier.

    Infinite entries are ignored, so that a single edge still colors its block.
    """

    def reduce_blocks(ufunc: Any, array: Any) -> Any:
        for axis, length in enumerate(M.shape):
            starts = np.unique(np.arange(MAX_IMAGE_SIZE) * length // MAX_IMAGE_SIZE)
            array = ufunc.reduceat(array, starts, axis, dtype=float)
        return array

    is_finite = np.isfinite(M)
    if max(M.shape) <= MAX_IMAGE_SIZE or not is_finite.any():
        return M
    entries = np.where(is_finite, M, np.nan)
    minima, maxima = reduce_blocks(np.fmin, entries), reduce_blocks(np.fmax, entries)
    counts = np.maximum(reduce_blocks(np.add, is_finite), 1)
    means = reduce_blocks(np.add, np.where(is_finite, M, 0)) / counts
    threshold = 4 * M[is_finite].std()
    is_outlier = [maxima > means + threshold, minima < means - threshold]
    return np.where(np.isnan(maxima), np.nan, np.select(is_outlier, [maxima, minima], means))


def _format_entry(value: float, largest: float) -> str:
    if np.isinf(value):
        return "∞"
    if abs(value) <= 1e-10 * largest:
        return "0"
    value, largest = round_significant(value), round_significant(largest)
    if largest >= 1e5 or largest < 0.05:
        return f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-")
    decimals = 0 if abs(value) >= 30 else 1 if largest >= 3 else 2
    return f"{round(value, decimals) + 0:g}"


def _write_entries(ax: Any, image: AxesImage, M: Matrix, largest: float) -> None:
    cell_points = min(ax.get_position().size * ax.figure.get_size_inches() / M.shape[::-1]) * 72
    max_length = max(len(_format_entry(value, largest)) for value in M.flat)
    font_size = cell_points * min(0.42, 1.3 / max_length)
    if font_size < MIN_FONT_SIZE and max(M.shape) > SMALL_MATRIX_SIZE:
        return
    font_size = np.clip(font_size, MIN_FONT_SIZE, 13)
    luminance = image.to_rgba(np.ma.masked_invalid(M))[..., :3] @ [0.3, 0.59, 0.11]
    for (i, j), value in np.ndenumerate(M):
        ax.text(
            j,
            i,
            _format_entry(value, largest),
            ha="center",
            va="center",
            color="black" if luminance[i, j] > 0.5 else "white",
            fontsize=font_size * (1.3 if np.isinf(value) else 1),
            in_layout=False,
        )
