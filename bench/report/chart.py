"""docs/images/speed.svg: the voices that each engine mixes in real time, one group of bars a workload."""

from html import escape

from results import WORKLOADS, Results, times

_COLOURS = {"mixtide": "#0b7fab", "faudio": "#d9a441", "openal": "#b4bac2", "openal_new": "#6e7781"}
_VOICES = 256
_WIDTH, _LEFT, _LONGEST, _TOP = 760, 130, 440, 96
_BAR, _GAP = 15, 14


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def _box(x: float, y: float, width: float, engine: str) -> str:
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{_BAR - 3}" fill="{_COLOURS[engine]}"/>'
    )


def chart(results: Results) -> str:
    title = "Voices that one core mixes in real time"
    method = f"48 kHz stereo, from the cost per voice at {_VOICES} voices. Longer is faster."
    shapes = [
        _text(20, 30, title, 'font-size="17" font-weight="bold"'),
        _text(20, 50, method, 'fill="#57606a"'),
    ]
    x = 20
    for engine, name in results.engines.items():
        shapes += [_box(x, 66, 12, engine), _text(x + 18, 76, name)]
        x += 40 + 7 * len(name)

    costs = {key: results[f"voices/{key}/{_VOICES}"] for key in WORKLOADS}
    fits = {
        key: {engine: 1e9 / 48000 / cost[engine] for engine in results.engines if engine in cost}
        for key, cost in costs.items()
    }
    most = max(max(group.values()) for group in fits.values())
    y = _TOP
    for key, group in fits.items():
        shapes.append(_text(_LEFT - 10, y + _BAR * len(group) / 2 + 2, WORKLOADS[key], 'text-anchor="end"'))
        for engine, count in group.items():
            length = _LONGEST * count / most
            label, style = f"{round(count, -2):,.0f}", 'font-size="11" fill="#57606a"'
            if engine == "mixtide" and (lead := results.lead(f"voices/{key}/{_VOICES}")):
                label, style = f"{label}, {times(lead)} the next", 'font-size="11" font-weight="bold"'
            shapes += [_box(_LEFT, y, length, engine), _text(_LEFT + length + 6, y + 10, label, style)]
            y += _BAR
        y += _GAP

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y}" viewBox="0 0 {_WIDTH} {y}"'
            ' font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328">',
            f"<title>{title}</title>",
            f'<rect width="{_WIDTH}" height="{y}" rx="6" fill="#ffffff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
