"""Writes the four sounds of docs/music.md into the folder sounds/. Each is a whole number of bars."""

import math
import struct
import wave
from pathlib import Path

RATE = 48000


def write(name: str, bpm: float, notes: list[int], decay: float) -> None:
    """Plays MIDI notes, two to a beat. Each dies away, sooner for a higher `decay`."""
    length = 30 / bpm
    with wave.open(f"sounds/{name}.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for frame in range(round(len(notes) * length * RATE)):
            index, time = divmod(frame / RATE, length)
            phase = 2 * math.pi * 440 * 2 ** ((notes[int(index)] - 69) / 12) * time
            level = min(time / 0.002, (length - time) / 0.02, math.exp(-decay * time))
            file.writeframesraw(struct.pack("=h", round(12000 * level * math.sin(phase + 2 * level * math.sin(phase)))))


Path("sounds").mkdir(exist_ok=True)
write("calm_in", 96, [57, 64] * 4, 6)
write("calm", 96, [57, 64, 69, 72, 76, 72, 69, 64, 53, 60, 65, 69, 72, 69, 65, 60], 4)
write("bass", 140, [45, 45, 57, 45, 45, 55, 45, 48, 41, 41, 53, 41, 43, 43, 55, 43], 5)
write("drums", 140, [33, 105, 62, 105] * 4, 40)
