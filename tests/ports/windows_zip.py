"""windows_zip.py ZIP: unpacks it, and uses its command under Wine, with WASAPI playing into a private PulseAudio.
tools/scripts/ports.sh sets up Wine, and then runs this."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

from listening import expect_tone, pulse_audio, running
from sound import ROOT, read_float_wav, require

MIX = Path("Сцена ü/микс.json")
TONE = "Сцена ü/音.wav"
PLAY = {"do": "play", "sound": TONE, "pitch": 1.5}


def write_mix(volume: float) -> None:
    MIX.write_text(json.dumps({"buses": [{"name": "sfx", "volume": volume}]}))


def check_playing(mixtide: Path) -> None:
    listed = json.loads(subprocess.check_output(["wine", mixtide, "devices", "--json"]))
    require(listed and all("WASAPI" in device["api"] for device in listed), f"the devices are WASAPI's: {listed}")

    write_mix(0.8)
    capture = "Сцена ü/録音.json"
    with running("wine", mixtide, "play", MIX, "--stdin", "--watch", "--capture", capture) as player:
        assert player.stdin
        player.stdin.write(json.dumps(PLAY | {"id": "ü", "loop": True}, ensure_ascii=False).encode() + b"\n")
        player.stdin.flush()
        expect_tone(0.8, "from standard input")
        write_mix(0.4)
        expect_tone(0.4, "after the mix is saved")
        printed, _ = player.communicate(b'{"do": "stop"}\n', timeout=60)
        require(player.returncode == 0 and json.loads(printed)["id"] == "ü", "it ends with its input")

    subprocess.run(["wine", mixtide, "render", capture, "-o", "again.wav"], check=True)
    peak = max(read_float_wav(Path("again.wav")))
    require(abs(peak - 0.4) < 0.005, f"the capture renders, to a peak of {peak:.3f}")


def check_panel(mixtide: Path) -> None:
    scene = MIX.with_name("場面.json")
    events = [PLAY | {"sound": "音.wav", "loop": True}]
    scene.write_text(json.dumps({"mix": MIX.name, "duration": 600, "events": events}))
    with running("wine", mixtide, "panel", scene, "--watch") as panel:
        assert panel.stdout
        address = panel.stdout.readline().decode().strip()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def post(route: str, body: object) -> None:
            url = address.replace("/?", f"/api/v1/{route}?")
            direct.open(urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"}))

        require(b"<html" in direct.open(address).read(), "the panel serves its page")
        post("edit", {"buses": [{"name": "sfx", "volume": 0.25}]})
        expect_tone(0.25, "after an edit in the panel")
        post("save", {})
    require("0.25" in MIX.read_text(), "the panel saves the mix")
    require(not list(MIX.parent.glob(".*")), "no temporary file is left")


def check_refusals(mixtide: Path) -> None:
    """Names that differ only in case are one file."""
    sound = Path(TONE)
    before = sound.read_bytes()
    Path("short.json").write_text(json.dumps({"duration": 0.1, "events": [PLAY]}))
    refused = subprocess.run(["wine", mixtide, "render", "short.json", "-o", "СЦЕНА Ü/音.WAV"], capture_output=True)
    require(b"would replace" in refused.stderr and sound.read_bytes() == before, "a render never replaces its input")
    require(subprocess.run(["wine", mixtide, "demo", "--export", "Сцена ü/デモ"]).returncode == 0, "the demo exports")


def check_linking(unpacked: Path) -> None:
    toolchain = ROOT / "tools/cmake/toolchains/windows.cmake"
    places = [f"-DMIXTIDE_SYSROOT={unpacked}", f"-DCMAKE_RUNTIME_OUTPUT_DIRECTORY={unpacked}/bin"]
    source = ROOT / "tests/ports/windows/game"
    subprocess.run(["cmake", "-S", source, "-B", "game", "-GNinja", "--toolchain", toolchain, *places], check=True)
    subprocess.run(["cmake", "--build", "game"], check=True)
    peak = float(subprocess.check_output(["wine", unpacked / "bin/game.exe"]))
    require(abs(peak - 0.5) < 0.005, f"a game links the DLLs, and renders a peak of {peak:.3f}")


def main(archive: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        zipfile.ZipFile(archive).extractall("Игры")
        mixtide = Path("Игры", archive.stem, "bin/mixtide.exe").resolve()
        MIX.parent.mkdir()
        subprocess.run(f"sox -r 44100 -c 2 -n '{TONE}' synth 1 sine 1000 vol 0.5", shell=True, check=True)
        check_refusals(mixtide)
        check_linking(mixtide.parents[1])
        with pulse_audio(Path(temporary)):
            check_playing(mixtide)
            check_panel(mixtide)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
