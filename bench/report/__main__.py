"""Rewrites the marked parts of docs/performance.md and the README, and the chart, from mixtide_bench's JSON output."""

import argparse
import re
from pathlib import Path

import tables
from chart import chart
from results import Results
from targets import targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, required=True, help="the folder that holds performance.md")
    parser.add_argument("--avx2", type=Path, required=True, help="the output of a run held to AVX2")
    parser.add_argument("results", type=Path, nargs="+", help="outputs that together hold every benchmark")
    arguments = parser.parse_args()
    results = Results(arguments.results)
    verdicts = targets(results, Results([arguments.avx2]))

    def fill(marked: re.Match[str]) -> str:
        name = marked[1]
        body = verdicts if name == "targets" else getattr(tables, name)(results)
        return f"<!-- table: {name} -->\n{body}\n<!-- end -->"

    page = arguments.docs / "performance.md"
    texts = {
        file: re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", fill, file.read_text("utf-8"), flags=re.DOTALL)
        for file in (page, arguments.docs.parent / "README.md")
    }
    picture = chart(results)
    for file, text in texts.items():
        file.write_text(text, "utf-8")
    (arguments.docs / "images" / "speed.svg").write_text(picture, "utf-8")
    print(f"\n{verdicts}\n\nRewrote {page}, its chart and the README's headline.")


main()
