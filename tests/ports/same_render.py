"""same_render.py TARGET: one scene, with files of every format, streams and every effect, must render on the target
as it does here, from and to paths that are not ASCII. MIXTIDE_NATIVE may name the command to compare with."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sound import ROOT, decibels, read_float_wav, require, rms

LIMIT_DB = -90
SECONDS = 4
RECORDINGS = ["sp_music_medieval4.ogg", "godot_glass_breaking.wav", "mdn_dtmf.mp3", "flac_22050.flac"]
ENCODERS = {
    "音.wav": "cp in.wav {}",
    "Ёлка.ogg": "oggenc -Q in.wav -o {}",
    "größe.mp3": "lame --quiet in.wav {}",
    "声.opus": "opusenc --quiet in.wav {}",
    "🎵.flac": "flac -s in.wav -o {}",
    "é.aiff": "sox in.wav {}",
}
BUSES = [
    {"name": "master", "effects": [{"type": "gain", "gainDb": 3}]},
    {
        "name": "music",
        "duck": {"trigger": "voice", "amount": 0.3},
        "effects": [{"type": "filter", "filter": "peaking", "frequency": 900, "gainDb": 6}],
    },
    {"name": "voice", "effects": [{"type": "compressor"}]},
    {"name": "sfx", "effects": [{"type": "delay", "time": 0.11}], "sends": [{"to": "hall", "gain": 0.5}]},
    {"name": "hall", "effects": [{"type": "reverb", "seconds": 2, "wet": 1}]},
]


def native_command() -> str:
    """The tests' own build if there is one, so that CI does not make a second."""
    if named := os.environ.get("MIXTIDE_NATIVE"):
        return named
    build = ROOT / "build/release"
    if not (build / "build.ninja").exists():
        return str(ROOT / "tools/run.sh")
    subprocess.run(["cmake", "--build", build, "--target", "mixtide_cli"], check=True)
    return str(build / "bin/mixtide")


def make_sounds(folder: Path, extensions: tuple[str, ...]) -> list[str]:
    """Files from the usual encoders and, where the machine has them, recordings."""
    names = [name for name in ENCODERS if name.endswith(extensions)]
    for index, name in enumerate(names):
        synth = f"synth 3 pluck {110 * (index + 2)} sawtooth 150-{900 + 200 * index} vol 0.5"
        command = f"sox -R -n -r 44100 -c 2 -b 16 in.wav {synth} && {ENCODERS[name].format(name)}"
        subprocess.run(command, shell=True, check=True, cwd=folder, env=os.environ | {"LC_ALL": "C.UTF-8"})
    for name in RECORDINGS:
        recording = ROOT.parent / "shared/sounds" / name
        if name.endswith(extensions) and recording.exists():
            shutil.copy(recording, folder)
            names.append(name)
    return names


def events_for(sounds: list[str]) -> list[dict[str, object]]:
    """Each file is played once from memory and once as a stream."""
    events: list[dict[str, object]] = [{"do": "music", "sound": sounds[1], "volume": 0.4, "fadeIn": 0.2}]
    for index, sound in enumerate(sounds):
        play = {"do": "play", "sound": sound, "volume": 0.25}
        events += [
            play | {"at": 0.2 * index, "id": f"clip{index}", "pitch": 0.8 + 0.07 * index, "lowpass": 6000},
            play | {"at": 1 + 0.2 * index, "stream": True, "bus": "voice", "position": [60 * index - 200, 50]},
        ]
    return events + [
        {"at": 0.5, "do": "set", "id": "clip0", "pitch": 1.5, "pan": -0.7, "over": 1},
        {"at": 2, "do": "seek", "id": "clip1", "to": 0.3},
        {"at": 3, "do": "stopMusic", "over": 0.5},
    ]


def main(target: str) -> None:
    extensions = (".wav", ".ogg", ".mp3") + (() if target == "web" else (".opus", ".flac", ".aiff"))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "Сцена ü")
        folder.mkdir()
        sounds = make_sounds(folder, extensions)
        for name, content in {
            "микс.json": {"buses": BUSES},
            "場面.json": {"mix": "микс.json", "duration": SECONDS, "events": events_for(sounds)},
        }.items():
            (folder / name).write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")

        renders: list[Sequence[float]] = []
        for command in [native_command()], [str(ROOT / "tools/scripts/ports.sh"), "run", target]:
            output = f"Сцена ü/出力 {len(renders)}.wav"
            subprocess.run([*command, "render", "Сцена ü/場面.json", "-o", output], check=True, cwd=temporary)
            renders.append(read_float_wav(Path(temporary, output)))

    native, port = renders
    require(len(native) == len(port) == SECONDS * 48000 * 2, f"both renders of {len(sounds)} files last {SECONDS} s")
    require(decibels(rms(native)) > -30, f"the scene is at {decibels(rms(native)):.1f} dBFS RMS")
    require(all(map(math.isfinite, port)), "every sample is a number")
    difference = decibels(max(abs(a - b) for a, b in zip(native, port)))
    require(difference <= LIMIT_DB, f"the largest difference on {target} is {difference:.1f} dBFS")


if __name__ == "__main__":
    main(sys.argv[1])
