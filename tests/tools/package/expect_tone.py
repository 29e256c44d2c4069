"""Fails unless a channel of raw 48 kHz stereo floats begins with a tone: FILE CHANNEL FREQUENCY AMPLITUDE."""
import cmath
import sys
from array import array
from pathlib import Path

file, channel, frequency, expected = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4])
frames = 2400  # Whole periods of any multiple of 20 Hz.
samples = array("f", Path(file).read_bytes())[channel::2][200:200 + frames]
amplitude = abs(sum(x * cmath.exp(2j * cmath.pi * frequency * i / 48000) for i, x in enumerate(samples))) * 2 / frames
if not abs(amplitude - expected) < 0.02:
    sys.exit(f"FAILED: channel {channel} has {amplitude:.4f} of {frequency} Hz, not {expected}")
