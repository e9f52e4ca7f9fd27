"""Results as HTML with inline SVG, for notebooks. Text takes the page's own colour."""

from __future__ import annotations

import html
import math
from typing import Iterable, Sequence

import numpy as np

from . import _native
from ._checks import Floats
from ._graph import FactorGraph

# Okabe and Ito's palette, as in the window.
_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#999999")
_MOST_DRAWN = 400
_MOST_LINES = 4000
_MOST_CELLS = 80
_SIDE = 480


def _escaped(text: object) -> str:
    return html.escape("".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text)))


def _svg(width: float, height: float, label: str, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'role="img" aria-label="{label}" font-family="sans-serif" font-size="11" '
        f'text-anchor="middle" fill="currentColor">{"".join(parts)}</svg>'
    )


def figure(lines: Sequence[str], picture: str, caption: str) -> str:
    """The first line is a headline."""
    headline, *rest = map(_escaped, lines)
    return (
        f"<div><p><b>{headline}</b>{''.join('<br>' + line for line in rest)}</p>"
        f"{picture}<p><small>{_escaped(caption)}</small></p></div>"
    )


def _pie(x: float, y: float, radius: float, shares: Floats) -> str:
    """The solid ring and the slices both mark a fractional variable."""
    disc = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" '
    if shares.max() >= 1 - 1e-6:
        return disc + f'fill="{_COLOURS[int(shares.argmax()) % len(_COLOURS)]}"/>'
    angles = 2 * math.pi * np.concatenate([[0], np.cumsum(shares)])
    rim = [f"{x + radius * math.sin(a):.1f},{y - radius * math.cos(a):.1f}" for a in angles]
    slices = [
        f'<path d="M{x:.1f},{y:.1f}L{rim[state]}A{radius:.1f},{radius:.1f} 0 {int(share > 0.5)} 1 '
        f'{rim[state + 1]}Z" fill="{_COLOURS[state % len(_COLOURS)]}"/>'
        for state, share in enumerate(shares)
        if share > 0
    ]
    return "".join(slices) + disc + 'fill="none" stroke="currentColor" stroke-width="2"/>'


def _factor_lines(graph: FactorGraph, places: Floats) -> str:
    """A pair is a line, and a larger factor a star. If there are too many, none is drawn."""
    moves = []
    for factor in range(graph.factor_count):
        ends = places[graph.scope(factor)]
        if len(ends) >= 2:
            hub, spokes = (ends[0], ends[1:]) if len(ends) == 2 else (ends.mean(axis=0), ends)
            moves += [f"M{hub[0]:.1f},{hub[1]:.1f}L{x:.1f},{y:.1f}" for x, y in spokes]
        if len(moves) > _MOST_LINES:
            return ""
    return f'<path d="{"".join(moves)}" stroke="currentColor" opacity="0.35" fill="none"/>'


def _graph_picture(graph: FactorGraph, layout: Floats, shares: Sequence[Floats]) -> str:
    unit = min(90.0, _SIDE / max(1.0, layout.max()))
    radius = min(16.0, 0.33 * unit)
    names = [graph.variable_name(variable) for variable in range(len(layout))]
    is_named = 6.5 * max(map(len, names)) <= unit and unit >= 45
    places = layout * unit + (unit / 2 + 2, radius + 2)
    parts = [_factor_lines(graph, places)]
    for variable, (name, (x, y), own) in enumerate(zip(names, places, shares)):
        states = ", ".join(
            f"{graph.state_name(variable, state)}: {own[state]:.3g}"
            for state in np.flatnonzero(own).tolist()
        )
        label = f'<text x="{x:.1f}" y="{y + radius + 13:.1f}">{_escaped(name)}</text>'
        parts.append(
            f"<g><title>{_escaped(f'{name} ({states})')}</title>"
            f"{_pie(x, y, radius, own)}{label if is_named else ''}</g>"
        )
    width, height = places.max(axis=0) + (unit / 2 + 2, radius + 18)
    return _svg(width, height, "The model and its answer", parts)


def _map_picture(layout: Floats, shares: Sequence[Floats]) -> str:
    """A cell for each variable, or for several if they are too many."""
    cells = (layout * min(1.0, _MOST_CELLS / layout.max(initial=1.0))).round().astype(int)
    state_at: dict[tuple[int, int], int] = {}
    for (x, y), own in zip(cells.tolist(), shares):
        if state_at.get((x, y)) != -1:
            state_at[x, y] = int(own.argmax()) if own.max() >= 1 - 1e-6 else -1
    squares: dict[int, list[str]] = {}
    size = _SIDE // (cells.max() + 1)
    for (x, y), state in state_at.items():
        squares.setdefault(state, []).append(f"M{x * size},{y * size}h{size}v{size}h-{size}z")
    parts = [
        f'<path d="{"".join(moves)}" '
        + ('fill="currentColor"/>' if state < 0 else f'fill="{_COLOURS[state % len(_COLOURS)]}"/>')
        for state, moves in squares.items()
    ]
    width, height = (cells.max(axis=0) + 1) * size
    return _svg(width, height, "A map of the answer", parts)


def model_picture(graph: FactorGraph, shares: Sequence[Floats]) -> tuple[str, str]:
    """The picture of a distribution for each variable, and how to read it."""
    layout = np.frombuffer(_native.lay_out(graph._graph, 1.0)).reshape(-1, 2)
    layout = layout - layout.min(axis=0)
    if len(layout) <= _MOST_DRAWN:
        caption = "Colours are states. A ringed variable is fractional: its slices are marginals."
        return _graph_picture(graph, layout, shares), caption
    caption = "Colours are states. Cells in the text's colour hold a fractional variable."
    return _map_picture(layout, shares), caption


def distance_histogram(distances: Sequence[float]) -> str:
    """The bars are centred on round numbers, since 0 and 1/2 are the commonest distances."""
    top = next((top for top in (0.1, 0.5) if max(distances) <= top + 1e-9), 1.0)
    counts = np.bincount(np.rint(20 / top * np.array(distances)).astype(int))
    step, base = _SIDE // 20, 130
    parts = [f'<path d="M20,{base}h{_SIDE}" stroke="currentColor"/>']
    for place, count in enumerate(counts):
        height, left = max(1.0, 110 * count / counts.max()), 20 + (place - 0.5) * step
        if count > 0:
            parts.append(
                f'<rect x="{left + 1}" y="{base - height:.1f}" width="{step - 2}" '
                f'height="{height:.1f}" fill="{_COLOURS[0]}"/>'
                f'<text x="{left + step / 2}" y="{base - height - 4:.1f}">{count}</text>'
            )
    for fifth in range(6):
        x = 20 + fifth * _SIDE / 5
        parts.append(f'<text x="{x}" y="{base + 15}">{top * fifth / 5:.2g}</text>')
    return _svg(_SIDE + 40, base + 20, "The models' integrality distances", parts)
