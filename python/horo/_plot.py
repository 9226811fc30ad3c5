"""Draws what `horo plot` does on matplotlib's axes. The library has projected and coloured the points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_NAMES = 25


def geodesics(starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[Any]:
    """Points along each geodesic of the unit disk, in complex numbers: a radius, moved to the start."""
    starts, ends = starts[:, None], ends[:, None]
    radii = np.linspace(0, 1, 17) * (ends - starts) / (1 - starts.conj() * ends)
    return np.asarray((radii + starts) / (1 + starts.conj() * radii))


def write_names(ax: Any, points: NDArray[Any], names: list[str]) -> None:
    """The most prominent come first, and a name that would cover another is left out."""
    written: list[Any] = []
    ax.apply_aspect()
    for point, name in zip(points[: 8 * MOST_NAMES], names, strict=False):
        side = -1 if point[0] > 0.6 else 1
        text = ax.annotate(
            name,
            point,
            xytext=(3 * side, 2),
            textcoords="offset points",
            fontsize="x-small",
            ha="left" if side > 0 else "right",
            parse_math=False,
        )
        box = text.get_window_extent().padded(2)
        if box.count_overlaps(written):
            text.remove()
        else:
            written.append(box)
        if len(written) == MOST_NAMES:
            break


def draw(plane: dict[str, Any], ax: Any, scatter_options: dict[str, Any]) -> Any:
    from matplotlib import pyplot
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import LineCollection
    from matplotlib.colors import ListedColormap, Normalize, to_rgba_array
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle

    ax = pyplot.subplots(figsize=(6, 6))[1] if ax is None else ax
    points = plane["points"]
    names, palette = zip(*plane["legend"], strict=True)
    colours = to_rgba_array(palette)[plane["entries"]]
    ax.set(xlim=(-1.03, 1.03), ylim=(-1.03, 1.03), aspect="equal")
    if plane["is_disk"] and plane["boundary"] == 1:
        ax.add_patch(Circle((0, 0), 1, fill=False, color="0.6", linewidth=0.8))
    for distance, radius in plane["rings"]:
        ax.add_patch(Circle((0, 0), radius, fill=False, color="0.87", linewidth=0.6, zorder=0))
        ax.text(0, radius, f"{distance:g}", ha="center", va="top", fontsize="xx-small", color="0.5")
    if plane["edges"]:
        edges = np.array(plane["edges"])
        lines = (points @ (1, 1j))[edges]
        lines = geodesics(*lines.T) if plane["is_disk"] else lines
        ax.add_collection(
            LineCollection(
                list(np.stack([lines.real, lines.imag], -1)),
                colors=colours[edges[:, 0]],
                linewidths=0.5,
                alpha=float(np.clip(18 / np.sqrt(len(edges)), 0.1, 0.6)),
                zorder=0,
            )
        )
    own = {"s": np.clip(12_000 / len(points), 1, 25), "linewidths": 0, "rasterized": len(points) > 10_000}
    ax.scatter(
        *points.T, **own | ({} if {"c", "facecolors"} & scatter_options.keys() else {"c": colours}) | scatter_options
    )
    write_names(ax, points, plane["names"])
    if plane["range"] is not None:
        scale = ScalarMappable(Normalize(*plane["range"]), ListedColormap(palette[:-1]))
        ax.figure.colorbar(scale, ax=ax, shrink=0.6).set_label(plane["title"], parse_math=False)
    elif len(names) > 1 and "c" not in scatter_options:
        legend = ax.legend(
            [Line2D([], [], marker="o", linestyle="", color=colour) for colour in palette],
            names,
            title=plane["title"],
            frameon=False,
            loc="center left",
            bbox_to_anchor=(1, 0.5),
        )
        for text in (*legend.get_texts(), legend.get_title()):
            text.set_parse_math(False)
    ax.set_axis_off()
    return ax
