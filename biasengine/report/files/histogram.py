"""In how many folds each feature was chosen: the paper's histogram, as text and as an image."""

import os
from collections.abc import Mapping

from rich.cells import cell_len, set_cell_size

from biasengine.core.errors import notice, visible
from biasengine.core.images import BLUE, drawing, image_format

_BAR_WIDTH = 30
_NAME_WIDTH = 40
_MOST_BARS = 100


def _ranked(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [(_shortened(visible(name)), count) for name, count in ranked]


def _shortened(name: str) -> str:
    return name if cell_len(name) <= _NAME_WIDTH else set_cell_size(name, _NAME_WIDTH - 1) + "…"


def _title(counts: Mapping[str, int], folds: int) -> str:
    mean = sum(counts.values()) / folds
    return f"Folds that kept each feature, of {folds} (on average {mean:.1f} of {len(counts)} features)"


def histogram_lines(counts: Mapping[str, int], folds: int) -> list[str]:
    """A title, then a bar for each feature, the most often chosen first. Plain text, with no markup."""
    bars = _ranked(counts)
    width = max((cell_len(name) for name, _ in bars), default=0)
    lines = [_title(counts, folds)]
    for name, count in bars:
        bar = "█" * -(-count * _BAR_WIDTH // folds)  # rounded up, so that one fold of many shows
        lines.append(f"{set_cell_size(name, width)}  {count:>{len(str(folds))}} {bar}".rstrip())
    return lines


def draw_histogram(counts: Mapping[str, int], folds: int, path: str | os.PathLike[str]) -> None:
    """Write the bars as a .png, .svg or .pdf file."""
    image_format(path)
    from matplotlib.ticker import MaxNLocator

    bars = _ranked(counts)[:_MOST_BARS]
    if len(counts) > len(bars):
        notice(f"{path} shows the {len(bars)} features that were kept most often, of {len(counts)}")
    with drawing(path, 7.5, 1.2 + 0.2 * len(bars)) as figure:
        axes = figure.subplots()
        axes.barh(range(len(bars)), [count for _, count in bars], color=BLUE)
        axes.set_yticks(range(len(bars)), [name for name, _ in bars], fontsize=9)
        axes.set(xlim=(0, folds), ylim=(len(bars) - 0.4, -0.6), xlabel="folds")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        figure.suptitle(_title(counts, folds), fontsize=11)
