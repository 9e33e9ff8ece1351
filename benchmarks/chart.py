"""A chart of where CPU time goes, as SVG that reads on a light page and on a dark one."""

from collections.abc import Mapping

_COLOURS = {
    "kernel": "#8a8f98",
    "gateway": "#2f8f6b",
    "referee": "#d9a441",
    "matchmaker": "#4a7fc1",
    "recorder": "#b5604f",
    "other": "#9a7bb8",
}
_LEFT, _TOP, _ROW, _BAR_WIDTH = 130, 64, 30, 520


def stacked_bars(title: str, bars: Mapping[str, Mapping[str, float]]) -> str:
    scale = _BAR_WIDTH / max(sum(parts.values()) for parts in bars.values())
    shapes = [f'<text x="{_LEFT}" y="20" font-weight="bold">{title}</text>']
    for index, (part, colour) in enumerate(_COLOURS.items()):
        x: float = _LEFT + 102 * index
        shapes.append(f'<rect x="{x}" y="34" width="11" height="11" fill="{colour}"/>')
        shapes.append(f'<text x="{x + 15}" y="44">{part}</text>')
    for row, (name, parts) in enumerate(bars.items()):
        x, y = _LEFT, _TOP + _ROW * row
        shapes.append(f'<text x="{x - 8}" y="{y + 15}" text-anchor="end">{name}</text>')
        for part, colour in _COLOURS.items():
            width = parts.get(part, 0) * scale
            shapes.append(f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="21" fill="{colour}"/>')
            x += width
        shapes.append(f'<text x="{x + 6:.1f}" y="{y + 15}">{sum(parts.values()):.0f}</text>')
    size = f'width="{_LEFT + _BAR_WIDTH + 70}" height="{_TOP + _ROW * len(bars)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#777">'
    return "\n".join([opening, *shapes, "</svg>\n"])
