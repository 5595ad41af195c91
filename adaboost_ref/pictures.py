"""A run as a self-contained SVG: error by round and, for small tables, the rows' weights."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from html import escape

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 720, 64, 690, 64, 270
MAX_ROWS, MAX_STAGES, MAX_POINTS = 30, 6, 600
INK, GREY, BLUE, ORANGE = "#222", "#888", "#1f6fb2", "#d95f02"
STYLES = {"training": (BLUE, "none"), "test": (ORANGE, "none"), "bound": (GREY, "5 4")}
Stage = tuple[Sequence[float], Sequence[bool], float]  # weights before a round, mistakes, alpha


def plot(title: str, measure: str, curves: dict[str, list[float]], stages: Sequence[Stage]) -> str:
    """`curves` maps names in STYLES to one value a round."""
    height = BOTTOM + 50 + (100 + 14 * len(stages[0][0]) if stages else 0)
    title = "".join(c if c.isprintable() else "?" for c in title)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        _text(LEFT, 24, title[-70:], 'font-size="15" font-weight="bold"'),
        *_chart(measure, curves),
        *_bars(stages),
    ]
    return "\n".join([*parts, "</svg>", ""])


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def _line(
    points: Sequence[tuple[float, float]], colour: str, dashes: str = "none", width: float = 2
) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    style = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{path}" fill="none" {style}/>'


def _tick(span: float) -> float:
    """A round step that cuts the span into at most five parts."""
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(k * power for k in (1, 2, 5, 10, 20) if 5 * k * power >= span)


def _chart(measure: str, curves: dict[str, list[float]]) -> Iterator[str]:
    rounds = len(curves["training"])
    highest = max(1e-300, *map(max, curves.values())) if any(map(any, curves.values())) else 1.0
    step = _tick(highest)
    n_ticks = math.ceil(highest / step)

    def at(number: float, value: float) -> tuple[float, float]:
        across = (number - 1) / (rounds - 1) if rounds > 1 else 0.5
        return LEFT + (RIGHT - LEFT) * across, BOTTOM - (BOTTOM - TOP) * value / (step * n_ticks)

    for k in range(n_ticks + 1):
        y = at(1, k * step)[1]
        yield _line([(LEFT, y), (RIGHT, y)], "#ddd", width=1)
        yield _text(LEFT - 8, y + 4, f"{k * step:.3g}", 'text-anchor="end"')
    every = max(1, round(_tick(rounds)))
    for number in sorted({1, *range(every, rounds + 1, every)}):
        yield _text(at(number, 0)[0], BOTTOM + 18, str(number), 'text-anchor="middle"')
    yield _text((LEFT + RIGHT) / 2, BOTTOM + 36, "round", 'text-anchor="middle"')
    yield _text(LEFT, TOP - 16, measure)
    shown = sorted({*range(0, rounds, 1 + rounds // MAX_POINTS), rounds - 1})
    for i, (name, values) in enumerate(curves.items()):
        colour, dashes = STYLES[name]
        points, x = [at(k + 1, values[k]) for k in shown], RIGHT - 100 * (len(curves) - i)
        yield _line(points, colour, dashes)
        yield _line([(x, TOP - 20), (x + 24, TOP - 20)], colour, dashes)
        yield _text(x + 30, TOP - 16, name)
        for cx, cy in points if rounds <= 20 else ():
            yield f'<circle cx="{cx:.1f}" cy="{cy:.1f}" r="3" fill="{colour}"/>'


def _bars(stages: Sequence[Stage]) -> Iterator[str]:
    """Harrington's figure: a bar for each row's weight, and a triangle with the round's alpha."""
    if not stages:
        return
    top, n_rows = BOTTOM + 96, len(stages[0][0])
    room = (RIGHT - LEFT) / max(3, len(stages))
    scale = (room - 20) / max(max(weights) for weights, _, _ in stages)
    yield _text(
        LEFT, top - 32, "Row weights going into each round. Orange: the rows that it got wrong."
    )
    for row in range(n_rows):
        yield _text(LEFT - 8, top + 14 * row + 10, f"row {row}", 'text-anchor="end" font-size="10"')
    for number, (weights, mistakes, alpha) in enumerate(stages):
        x, below = LEFT + number * room, top + 14 * n_rows + 10
        yield _text(x, top - 8, f"round {number + 1}", 'font-weight="bold"')
        for row, (weight, wrong) in enumerate(zip(weights, mistakes)):
            look = f'width="{weight * scale:.1f}" height="11" fill="{ORANGE if wrong else BLUE}"'
            yield f'<rect x="{x:.1f}" y="{top + 14 * row}" {look}/>'
        yield f'<path d="M{x:.1f} {below}l16 9l-16 9z" fill="{GREY}"/>'
        yield _text(x + 21, below + 13, f"alpha {alpha:.2f}")
