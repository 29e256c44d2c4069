"""Each speed target, beside the figure measured for it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from results import ENGINES, QUANTA, SPACE_PEERS, SPACES, WORKLOADS, Results, table


@dataclass
class Target:
    subject: str
    measured: list[float | None]  # Every one has to meet the bound.
    bound: float
    at_least: bool = True
    unit: str = "×"

    def row(self) -> list[str]:
        wanted = f"{'≥' if self.at_least else '≤'} {self.bound:g}{self.unit}"
        known = [value for value in self.measured if value is not None]
        if len(known) < len(self.measured):
            return [self.subject, wanted, "", "not measured"]
        met = min(known) >= self.bound if self.at_least else max(known) <= self.bound
        # Rounded toward the miss, so that a missed target never shows a figure that meets it.
        rounded = math.floor if self.at_least else math.ceil
        shown = ", ".join(f"{rounded(value * 100) / 100:.2f}{self.unit}" for value in known)
        return [self.subject, wanted, shown, "met" if met else "**missed**"]


def against_peers(results: Results, avx2: Results) -> Iterator[Target]:
    for key, lead in ("unpitched", 2), ("sinc", 1.5):
        yield Target(
            f"{WORKLOADS[key].capitalize()}: speed over FAudio's linear at 256 and 1,024 voices",
            [results.lead(f"voices/{key}/{voices}", ["faudio_linear"]) for voices in (256, 1024)],
            lead,
        )
    for run, bound, held in (results, 3, ""), (avx2, 2, ", held to AVX2"):
        for key, title in WORKLOADS.items():
            newest = key in ("unpitched", "sinc", "cubic")
            peers = ("openal_new",) if newest else ENGINES[1:]
            rival = "OpenAL Soft 1.25" if newest else "the fastest peer"
            leads = [run.lead(f"voices/{key}/{voices}", peers) for voices in (256, 1024)]
            wanted = bound if held else {"cubic": 5, "filtered": 10}.get(key, bound)
            yield Target(
                f"{title.capitalize()}{held}: speed over {rival}'s at 256 and 1,024 voices", leads, wanted
            )
    yield Target(
        "Reverb: speed over the faster OpenAL Soft's", [results.lead("effects/reverb", ENGINES[2:])], 5
    )
    for key, title in (
        ("play", "`play` with a volume, pan and pitch"),
        ("play_bare", "`play` with no options"),
        ("set_gain", "`set_volume`"),
        ("set_pan", "`set_pan`"),
        ("set_pitch", "`set_pitch`"),
    ):
        yield Target(f"{title}: speed over FAudio's", [results.lead(f"calls/{key}", ["faudio"])], 2)


def against_itself(results: Results) -> Iterator[Target]:
    def at_most(subject: str, bound: float, *measured: float) -> Target:
        return Target(subject, list(measured), bound, at_least=False)

    def worst_workload(counter: str) -> float:
        return max(results.share(f"scaling/{key}", counter, "base") for key in WORKLOADS)

    def few_over_more(*keys: str) -> list[float]:
        return [results.share(f"scaling/{key}", "few", "more") for key in keys]

    yield at_most(
        "Cost per voice at 64 voices over that at 1,024, with `sinc` unpitched and pitched",
        1.2,
        *few_over_more("unpitched", "sinc"),
    )
    yield at_most("The same in the worst workload", 1.2, max(few_over_more(*WORKLOADS)))
    yield at_most(
        "Cost per voice at 4,096 voices over that at 256, in the worst workload", 1.3, worst_workload("many")
    )
    yield at_most(
        "Cost at the default quantum over that at 256 frames, in the worst workload",
        1.3,
        worst_workload("default_quantum"),
    )
    yield at_most(
        "`play` into a full pool of 4,096 over one of 256, stealing `oldest`, `quietest` and `none`",
        3,
        *(results.share(f"full_pool/{policy}", "many", "base") for policy in ("oldest", "quietest", "none")),
    )
    def growth(*jobs: str) -> list[float]:
        return [results.share(f"growth/{job}", "many", "base") for job in jobs]

    yield at_most(
        "Rendering 16 ms of 500 spatial voices after 1,000 listener moves, over after one",
        1.5,
        *growth("listener_moves"),
    )
    yield at_most(
        "Creating, editing, routing and pausing each of 250 buses, over each of 25",
        25,
        *growth("create_buses", "edit_buses", "route_buses", "pause_buses"),
    )
    yield at_most(
        "Ten times as many: `preload_many`, `add_clip`, `unload`, `unload_all`, `stop_sound`, custom sources, "
        "captured clips",
        25,
        *growth("preload_many", "add_clip", "unload", "unload_all", "stop_sound"),
        *growth("custom_sources", "captured_clips"),
    )
    yield at_most(
        "A virtual voice's cost over a mixed `sinc` one's", 0.1, results.share("virtual", "virtual", "mixed")
    )
    yield at_most(
        "The game-like mix: callback time at p99.9 over the median", 3, results.share("game", "p999", "p50")
    )
    yield at_most(
        "From the next callback to the first sample of a `play`, over the default quantum, at worst",
        1,
        max(
            results.share(f"latency/jack/{period}", "frames_past_callback", "quantum")
            for period in (128, 256)
        ),
    )


def in_space(results: Results) -> Iterator[Target]:
    for key, title in SPACES.items():
        leads = [results.lead(f"space/{key}/{voices}", SPACE_PEERS) for voices in (256, 1024)]
        subject = f"{title.capitalize()}: speed over OpenAL Soft 1.25's at 256 and 1,024 flying voices"
        yield Target(subject, leads, 6 if key == "headphones" else 4)
    yield Target("Headphones: the same at 16 voices", [results.lead("space/headphones/16", SPACE_PEERS)], 1)
    runs = [results[f"space/convolution/{quantum}"] for quantum in QUANTA]
    subject = "A 3 s stereo convolution, at quanta of 32, 128 and 512"
    yield Target(f"{subject}: share of a core", [run["percent"] for run in runs], 2, False, "%")
    ratios: list[float | None] = [run["own_worst"] / run["own_p50"] for run in runs]
    yield Target("The same: the worst quantum over the median", ratios, 2, False)


def targets(results: Results, avx2: Results) -> str:
    every = (*against_peers(results, avx2), *in_space(results), *against_itself(results))
    rows = [target.row() for target in every]
    return table(["Ratio", "Target", "Measured", "Result"], rows)
