"""What Google Benchmark's JSON files say."""

import json
from collections.abc import Iterable
from pathlib import Path

ENGINES = ("mixtide", "faudio", "openal", "openal_new")
WORKLOADS = {
    "unpitched": "unpitched, sinc",
    "sinc": "pitched, sinc",
    "cubic": "pitched, cubic",
    "linear": "pitched, linear",
    "native": "native",
    "moving": "moving",
    "filtered": "filtered",
}
SPACES = {"headphones": "headphones", "surround": "5.1", "doppler": "stereo with doppler"}
SPACE_PEERS = ("openal_new", "full", "ambi3")
QUANTA = (32, 128, 512)


class Results:
    """Each benchmark's counters, every one at its least over the repetitions."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.context: dict[str, str] = {}
        self.caches: list[tuple[int, int]] = []  # Level and bytes, for data.
        self._counters: dict[str, dict[str, float]] = {}
        for file in files:
            report = json.loads(file.read_text())
            context = report["context"]
            self.context = {key: str(value) for key, value in context.items()}
            self.caches = [(c["level"], c["size"]) for c in context["caches"] if c["type"] != "Instruction"]
            for run in report["benchmarks"]:
                name = run["name"].split("/iterations:")[0]
                if run.get("error_occurred"):
                    raise SystemExit(f"{file}: {name} failed: {run['error_message']}")
                if run["run_type"] == "iteration":
                    least = self._counters.setdefault(name, {})
                    for key, value in run.items():
                        if isinstance(value, float):
                            least[key] = min(value, least.get(key, value))
        self.engines = {engine: self.context[engine] for engine in ENGINES if engine in self.context}

    def __getitem__(self, name: str) -> dict[str, float]:
        """Empty for a benchmark that did not run."""
        return self._counters.get(name, {})

    def lead(self, name: str, peers: Iterable[str] = ENGINES[1:]) -> float | None:
        """The cost of the fastest of those peers over Mixtide's, if any of them ran."""
        costs = [self[name][peer] for peer in peers if peer in self[name]]
        return min(costs) / self[name]["mixtide"] if costs else None

    def share(self, name: str, part: str, whole: str) -> float:
        return self[name][part] / self[name][whole]


def figure(value: float | None) -> str:
    """About three significant digits; nothing for what was not measured."""
    if value is None:
        return ""
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.1f}×"


def table(header: list[str], rows: Iterable[list[str]], text_columns: int = 1) -> str:
    """Markdown, with the columns after the first `text_columns` set to the right."""
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, rule, *rows])
