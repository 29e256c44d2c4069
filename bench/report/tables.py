"""The tables of docs/performance.md and the README. Each function is named after the marker that it fills."""

import platform
import re
from pathlib import Path

from results import QUANTA, SPACE_PEERS, SPACES, WORKLOADS, Results, figure, table, times

PERCENTILES = {"p50": "p50", "p99": "p99", "p999": "p99.9", "worst": "Worst"}
CALLBACK_SIZES = (64, 128, 256)


def machine(results: Results) -> str:
    context = results.context
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = model[1] if model else platform.machine()
    rows = [
        ["Processor", f"{name}, {context['num_cpus']} CPUs at {int(context['mhz_per_cpu']) / 1000:.1f} GHz"],
        ["Caches", ", ".join(f"L{level} {size // 1024:,} KiB" for level, size in results.caches)],
        ["Mixtide's SIMD target", context["simd_target"]],
        ["System", platform.freedesktop_os_release()["PRETTY_NAME"]],
        ["Compiler", context["built_with"]],
        ["Engines", ", ".join(results.engines.values())],
    ]
    return table(["Measured on", context["date"][:10]], rows, 2)


def headline(results: Results) -> str:
    keys = "unpitched", "sinc", "linear", "native", "moving", "filtered"
    leads = [times(results.lead(f"voices/{key}/256")) for key in keys]
    return table([WORKLOADS[key].capitalize() for key in keys], [leads], 0)


def _cost(counters: dict[str, float], engine: str) -> str:
    """In brackets if the engine lacks the resampler, and ran its linear one."""
    linear = counters.get(f"{engine}_linear")
    return figure(counters.get(engine)) if linear is None else f"({figure(linear)})"


def _comparison(results: Results, header: list[str], rows: list[tuple[list[str], str]]) -> str:
    """Each row is its labels and its benchmark."""
    cells = [
        [
            *labels,
            *(_cost(results[name], engine) for engine in results.engines),
            times(results.lead(name)),
        ]
        for labels, name in rows
    ]
    return table([*header, *results.engines.values(), "Fastest peer ÷ Mixtide"], cells)


def voices(results: Results) -> str:
    rows = [
        ([title if count == 64 else "", f"{count:,}"], f"voices/{key}/{count}")
        for key, title in WORKLOADS.items()
        for count in (64, 256, 1024, 4096)
    ]
    rows += [
        ([f"{kind}, {WORKLOADS[key]}", "256"], f"voices/{kind}_{key}/256")
        for kind, keys in (("stereo", ("unpitched", "sinc", "linear", "native")), ("float", ("unpitched", "sinc")))
        for key in keys
    ]
    rows.append((["uncached", "1,024"], "voices/uncached/1024"))
    return _comparison(results, ["Workload", "Voices"], rows)


def quality(results: Results) -> str:
    tones = (1, 5, 10, 15)
    rows = []
    for resampler in "linear", "cubic", "sinc":
        for engine, title in results.engines.items():
            if heard := results[f"quality/{resampler}/{engine}"]:
                floats = results[f"quality/float_{resampler}/{engine}"]
                cost = figure(results[f"voices/{resampler}/256"][engine])
                clean = [f"{heard[f'sinad_{tone}k']:.0f} / {floats[f'sinad_{tone}k']:.0f}" for tone in tones]
                rows.append([resampler, title, cost, *clean, f"{floats['alias']:.0f}".replace("-", "−")])
    return table(
        ["Resampler", "Engine", "ns at 256 voices", *(f"{tone} kHz" for tone in tones), "Alias"], rows, 2
    )


def scaling(results: Results) -> str:
    counters = "few", "base", "more", "many", "default_quantum"
    rows = [
        [
            title,
            *(figure(results[f"scaling/{key}"][counter]) for counter in counters),
        ]
        for key, title in WORKLOADS.items()
    ]
    rows.append(["virtual", "", "", "", "", figure(results["virtual"]["virtual"])])
    return table(["Workload", "64 voices", "256", "1,024", "4,096", "Default quantum"], rows)


def effects(results: Results) -> str:
    names = "reverb", "filter", "compressor", "gain", "ducking", "limiter"
    return _comparison(results, ["Effect"], [([name], f"effects/{name}") for name in names])


def space(results: Results) -> str:
    rows = []
    for key, title in SPACES.items():
        for count in (16, 256, 1024) if key == "headphones" else (256, 1024):
            name = f"space/{key}/{count}"
            costs = [figure(results[name].get(engine)) for engine in ("mixtide", *SPACE_PEERS)]
            rows.append([title.capitalize(), f"{count:,}", *costs, times(results.lead(name, SPACE_PEERS))])
    peers = ["OpenAL Soft 1.25", "Its `full` HRTF", "Its `ambi3` HRTF"]
    return table(["Workload", "Voices", results.engines["mixtide"], *peers, "Fastest peer ÷ Mixtide"], rows)


def convolution(results: Results) -> str:
    rows = []
    for quantum in QUANTA:
        run = results[f"space/convolution/{quantum}"]
        own = [figure(run["own_p50"]), figure(run["own_worst"]), times(run["own_worst"] / run["own_p50"])]
        rows.append([str(quantum), f"{run['percent']:.2f}%", *own, figure(run["p50"]), figure(run["p99"])])
    header = ["Quantum", "Of a core", "Median", "Worst", "Worst ÷ median", "All timed: p50", "p99"]
    return table(header, rows, 0)


_CALLS = {
    "play": "`play` with a volume, pan and pitch",
    "play_bare": "`play` with no options",
    "set_gain": "`set_volume`",
    "set_pan": "`set_pan`",
    "set_pitch": "`set_pitch`",
}


def calls(results: Results) -> str:
    return _comparison(results, ["Call"], [([title], f"calls/{key}") for key, title in _CALLS.items()])


def callers(results: Results) -> str:
    rows = [
        [
            title,
            *(
                figure(results[f"calls/{key}"].get(counter))
                for counter in ("mixtide", "by_name", "thread_safe")
            ),
            figure(results[f"two_callers/{key}"]["mixtide"]),
        ]
        for key, title in _CALLS.items()
    ]
    return table(["Call", "Plain", "By name", "`thread_safe`", "Two callers"], rows)


def full_pool(results: Results) -> str:
    rows = [
        [f"`{policy}`", *(figure(results[f"full_pool/{policy}"][counter]) for counter in ("base", "many"))]
        for policy in ("oldest", "quietest", "none")
    ]
    return table(["`steal`", "Full pool of 256", "Full pool of 4,096"], rows)


def game(results: Results) -> str:
    run = results["game"]
    rows = [
        [
            title,
            *(figure(run[prefix + key]) for key in PERCENTILES),
            times(run[prefix + "p999"] / run[prefix + "p50"]),
        ]
        for prefix, title in (("", f"All {run['callbacks']:,.0f}"), ("own_", "Each at its least"))
    ]
    return table(["Callbacks", *PERCENTILES.values(), "p99.9 ÷ p50"], rows)


def callbacks(results: Results) -> str:
    rows = []
    for frames in CALLBACK_SIZES:
        run = results[f"latency/callback/{frames}"]
        late = f"{run['late']:,.0f} of {run['callbacks']:,.0f}"
        rows.append([str(frames), *(figure(run[key]) for key in ("deadline", *PERCENTILES)), late])
    return table(["Frames", "Deadline", *PERCENTILES.values(), "Late"], rows, 0)


def jack(results: Results) -> str:
    rows = []
    for period in CALLBACK_SIZES:
        run = results[f"latency/jack/{period}"]
        counts = [f"{run[key]:.0f}" for key in ("quantum", "look_ahead", "frames_past_callback")]
        rows.append([str(period), *(figure(run[key]) for key in ("p50", "p99", "worst")), *counts])
    header = [
        "Period",
        "p50, ms",
        "p99, ms",
        "Worst, ms",
        "Quantum",
        "Look-ahead",
        "Past the next callback, at worst",
    ]
    return table(header, rows, 0)
