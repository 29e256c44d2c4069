// The C API: plays a file to the left and an octave up to the right, through a reverb, and writes the mix to
// standard output as raw 48 kHz stereo floats.
//
//   cc mix_file.c $(pkg-config --cflags --libs mixtide) -o mix_file
//   ./mix_file laser.wav | aplay -f FLOAT_LE -c 2 -r 48000
#include <mixtide/mixtide.h>
#include <stdio.h>

static mixtide_result start(mixtide_engine* engine, const char* file) {
  mixtide_clip clip;
  const mixtide_result loaded = mixtide_load(engine, file, &clip);
  if (loaded != MIXTIDE_OK) return loaded;

  mixtide_play_options play;
  mixtide_play_options_init(&play, sizeof play);
  play.volume = 0.5f;
  play.pan = -1;
  mixtide_play_clip(engine, clip, &play);
  play.pan = 1;
  play.pitch = 2;
  mixtide_play_clip(engine, clip, &play);
  mixtide_clip_release(engine, clip);  // The voices keep it for as long as they need it.

  mixtide_effect reverb;
  mixtide_effect_init(&reverb, sizeof reverb);
  reverb.type = MIXTIDE_EFFECT_REVERB;
  reverb.seconds = 0.5;
  reverb.wet = 0.1f;
  return mixtide_bus_set_effects(engine, "sfx", &reverb, 1, 0);
}

static void render(mixtide_engine* engine) {
  mixtide_stats stats;
  do {
    float samples[2 * 512];
    mixtide_render(engine, samples, sizeof samples / sizeof *samples);
    fwrite(samples, sizeof samples, 1, stdout);

    mixtide_update(engine);
    mixtide_event event;
    while (mixtide_poll_event(engine, &event, sizeof event)) {
      if (event.kind != MIXTIDE_EVENT_VOICE_ENDED) continue;
      fprintf(stderr, "%s on frame %lld\n", mixtide_outcome_name(event.outcome), (long long)event.frame);
    }
    mixtide_get_stats(engine, &stats, sizeof stats);
  } while (stats.voices > 0 || stats.ringing);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FILE > OUT.f32\n", argv[0]);
    return 2;
  }

  mixtide_engine_options options;
  mixtide_engine_options_init(&options, sizeof options);
  options.output = MIXTIDE_OUTPUT_OFFLINE;  // Left at its default, the engine plays to the sound card.

  mixtide_engine* engine;
  const int started = mixtide_open(&options, &engine) == MIXTIDE_OK && start(engine, argv[1]) == MIXTIDE_OK;
  if (started) {
    render(engine);
  } else {
    fprintf(stderr, "%s\n", mixtide_last_error());
  }
  mixtide_close(engine);
  return started ? 0 : 1;
}
