"""What the checks of the ports share."""

import array
import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def require(holds: object, claim: str) -> None:
    """Prints a claim, and ends the check if it is false."""
    print(("ok: " if holds else "FAILED: ") + claim, flush=True)
    if not holds:
        sys.exit(1)


def read_float_wav(path: Path) -> Sequence[float]:
    """The interleaved samples of a 32-bit float WAV file."""
    data = path.read_bytes()
    at = 12
    while True:
        name, size = struct.unpack_from("<4sI", data, at)
        if name == b"data":
            return array.array("f", data[at + 8 : at + 8 + size])
        at += 8 + size + size % 2


def decibels(amplitude: float) -> float:
    return 20 * math.log10(amplitude) if amplitude > 0 else -math.inf


def rms(samples: Sequence[float]) -> float:
    return math.sqrt(sum(sample * sample for sample in samples) / len(samples))
