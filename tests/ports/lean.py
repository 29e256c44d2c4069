"""lean.py COMMAND: what the lean build links, plays and refuses."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from listening import expect_tone, pulse_audio, running
from sound import require


def check_links(mixtide: Path) -> None:
    needed = re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", mixtide], text=True))
    require(needed and all(re.match(r"lib[cm]\.so|ld-linux", name) for name in needed), f"it links only {needed}")


def check_refusals(mixtide: Path) -> None:
    def refuses(option: str, *arguments: str) -> None:
        done = subprocess.run([mixtide, *arguments], capture_output=True, text=True)
        require(done.returncode == 2 and f"MIXTIDE_WITH_{option}=ON" in done.stderr, done.stderr.strip())

    for option, make in {
        "FLAC": "flac -s tone.wav -o left.out",
        "OPUS": "opusenc --quiet tone.wav left.out",
        "MP3": "lame --quiet tone.wav left.out",
        "SNDFILE": "sox tone.wav -t wav -e ima-adpcm left.out",
    }.items():
        subprocess.run(make.split(), check=True)
        refuses(option, "convert", "left.out", "-o", "out.wav")
        os.remove("left.out")
    refuses("ENCODERS", "convert", "tone.wav", "-o", "out.ogg")
    refuses("SOXR", "convert", "tone.wav", "-o", "out.wav", "--rate", "22050")
    refuses("ANALYSIS", "info", "tone.wav")
    Path("head.json").write_text(json.dumps({"speakers": "headphones", "hrtf": "tone.wav", "duration": 1}))
    refuses("SOFA", "render", "head.json", "-o", "out.wav")


def check_playing(mixtide: Path) -> None:
    Path("alsa.conf").write_text("pcm.default { type pulse }")
    os.environ["ALSA_CONFIG_PATH"] = str(Path("alsa.conf").resolve())
    for sound, within_db in (("tone.wav", 0.05), ("tone.ogg", 0.2)):  # The encoder adds 0.09 dB.
        event = {"do": "play", "sound": sound, "pitch": 1.5, "volume": 0.8, "loop": True}
        Path("scene.json").write_text(json.dumps({"duration": 600, "events": [event]}))
        with running(mixtide, "play", "scene.json"):
            expect_tone(0.8, f"from {sound}", within_db)


def main(mixtide: Path) -> None:
    check_links(mixtide)
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        subprocess.run("sox -r 44100 -c 2 -n -b 16 tone.wav synth 1 sine 1000 vol 0.5".split(), check=True)
        subprocess.run("oggenc -Q -q 10 tone.wav".split(), check=True)
        check_refusals(mixtide)
        with pulse_audio(Path(temporary)):
            check_playing(mixtide)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
