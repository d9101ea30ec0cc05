"""The benchmark's result as an SVG bar chart."""

from collections.abc import Mapping

WIDTH, LABELS, ROW, LONGEST = 640, 230, 26, 350


def bar_chart(seconds: Mapping[tuple[str, str], float]) -> str:
    scale = LONGEST / max(seconds.values())
    parts = [
        '<text x="12" y="24" font-weight="bold">Seconds per million quest cycles (shorter is faster)</text>'
    ]
    y, heading = 30, ""
    for (workload, name), value in seconds.items():
        if workload != heading:
            y, heading = y + 14, workload
            parts.append(f'<text x="12" y="{y + 15}" font-weight="bold">{workload}</text>')
        colour = "#1f6feb" if name.startswith("questengine") else "#9aa4b0"
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 15}" text-anchor="end">{name}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{value * scale:.0f}" height="20" fill="{colour}"/>',
            f'<text x="{LABELS + value * scale + 6:.0f}" y="{y + 15}">{value:.1f}</text>',
        ]
        y += ROW
    size = f'width="{WIDTH}" height="{y + 10}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
