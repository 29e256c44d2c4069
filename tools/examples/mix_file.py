"""The C API through ctypes: writes a file, at half volume and to the left, as raw 48 kHz stereo floats.

    python3 mix_file.py libmixtide.so.2 laser.wav | aplay -f FLOAT_LE -c 2 -r 48000
"""
import os
import sys
from ctypes import (CDLL, Structure, byref, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64,
                    c_void_p, sizeof)

MIXTIDE_OUTPUT_OFFLINE = 2
MIXTIDE_UNSET = -2**31


# A binding declares a struct only as far as the last field that it uses. The rest keep their defaults.
class EngineOptions(Structure):
    _fields_ = [("size", c_uint32), ("output", c_int32)]


class PlayOptions(Structure):
    _fields_ = [("size", c_uint32), ("volume", c_float)]


def main(library: str, file: bytes) -> None:
    lib = CDLL(library)
    lib.mixtide_last_error.restype = c_char_p
    lib.mixtide_play.restype = c_uint64
    lib.mixtide_voice_set_pan.argtypes = [c_void_p, c_uint64, c_float, c_double]
    lib.mixtide_voice_is_playing.argtypes = [c_void_p, c_uint64]

    def check(result: int) -> None:
        if result != 0:
            sys.exit(lib.mixtide_last_error().decode(errors="replace"))

    options, engine = EngineOptions(), c_void_p()
    lib.mixtide_engine_options_init(byref(options), c_size_t(sizeof(options)))
    options.output = MIXTIDE_OUTPUT_OFFLINE
    check(lib.mixtide_open(byref(options), byref(engine)))
    check(lib.mixtide_load(engine, file, None))

    play = PlayOptions()
    lib.mixtide_play_options_init(byref(play), c_size_t(sizeof(play)))
    play.volume = 0.5
    voice = lib.mixtide_play(engine, file, byref(play))
    check(lib.mixtide_voice_set_pan(engine, voice, -1, MIXTIDE_UNSET))

    samples = (c_float * 1024)()
    playing = True
    while playing:  # One block past the voice's end, for what the limiter still holds.
        playing = lib.mixtide_voice_is_playing(engine, voice)
        lib.mixtide_render(engine, samples, c_size_t(len(samples)))
        sys.stdout.buffer.write(bytes(samples))
        check(lib.mixtide_update(engine))
    lib.mixtide_close(engine)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"usage: {sys.argv[0]} LIBRARY FILE > OUT.f32")
    main(sys.argv[1], os.fsencode(sys.argv[2]))
