"""Records what a command plays into a private PulseAudio."""

import array
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sound import decibels, require, rms

RATE = 48000


@contextmanager
def running(*command: str | Path) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(holds: Callable[[], bool], claim: str) -> None:
    deadline = time.monotonic() + 60
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.1)
    require(held, claim)


@contextmanager
def pulse_audio(folder: Path) -> Iterator[None]:
    os.environ.update(PULSE_SERVER=f"unix:{folder}/socket", PULSE_COOKIE=f"{folder}/cookie")
    with running(
        *("env", f"HOME={folder}", f"XDG_RUNTIME_DIR={folder}", "DBUS_SESSION_BUS_ADDRESS=disabled:"),
        *"pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes --realtime=no".split(),
        "--log-level=error",
        f"--load=module-null-sink sink_name=speakers format=float32le rate={RATE} channels=2 norewinds=1",
        f"--load=module-native-protocol-unix auth-anonymous=1 socket={folder}/socket",
    ):
        eventually(lambda: subprocess.run(["pactl", "info"], capture_output=True).returncode == 0, "PulseAudio runs")
        yield


def listen() -> tuple[float, float]:
    """The level in dBFS RMS and the pitch in Hz of a second. Each is the median over pieces of 20 ms, since a busy
    machine leaves gaps."""
    options = f"--device=speakers.monitor --format=float32le --rate={RATE} --channels=2 --latency-msec=50"
    with running("parec", *options.split()) as recorder:
        assert recorder.stdout
        left = array.array("f", recorder.stdout.read(RATE * 8))[::2]
    levels, pitches = [], []
    for start in range(0, len(left), RATE // 50):
        piece = left[start : start + RATE // 50]
        rises = [i + a / (a - b) for i, (a, b) in enumerate(zip(piece, piece[1:])) if a < 0 <= b]
        levels.append(decibels(rms(piece)))
        pitches.append(RATE * (len(rises) - 1) / (rises[-1] - rises[0]) if len(rises) > 1 else 0)
    return statistics.median(levels), statistics.median(pitches)


def expect_tone(volume: float, occasion: str, within_db: float = 0.05) -> None:
    """The file is 1000 Hz at 0.5, and is played half as fast again."""
    wanted = decibels(volume * 0.5 / 2**0.5)

    def is_heard() -> bool:
        level, pitch = listen()
        print(f"heard {level:.2f} dBFS at {pitch:.2f} Hz")
        return abs(level - wanted) < within_db and abs(pitch - 1500) < 0.5

    eventually(is_heard, f"{occasion}, the tone is {wanted:.2f} dBFS at 1500 Hz")
