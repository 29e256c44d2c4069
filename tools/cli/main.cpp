// The command line's grammar. This is the only file that includes CLI11.
#ifdef MIXTIDE_LINKS_ALSA
#include <alsa/asoundlib.h>
#endif
#ifdef MIXTIDE_WITH_JACK
#include <jack/jack.h>
#endif

#include <CLI/CLI.hpp>
#include <memory>

#include <mixtide/limits.hpp>
#include <mixtide/version.hpp>
#include "tools/cli/console.hpp"
#include "tools/cli/interrupt.hpp"
#include "tools/cli/panel.hpp"
#include "tools/cli/system.hpp"

namespace mixtide::cli {
namespace {

void declare(CLI::App& app, Demo& demo) {
  app.add_option("-o,--output", demo.output, "Write it to a sound file instead")->type_name("OUT");
  app.add_option("--export", demo.export_to, "Write its scene and sounds to a folder instead")
      ->type_name("DIR");
}

void declare(CLI::App& app, Play& play) {
  app.add_option("sources", play.sources, "Sound files, scenes and mixes")->type_name("FILE|SCENE");
  app.add_option("--device", play.device, "An index, name or part of a name from `mixtide devices`")
      ->type_name("D");
  app.add_option("--buffer", play.buffer, "Frames per device callback")
      ->check(CLI::Range(16, 16384))
      ->option_text("FRAMES");
  app.add_flag("--stdin", play.read_input, "Take events one a line, and print voice events as JSON lines");
  app.add_flag("--watch", play.watch,
               "Apply the scene's or mix's buses and sounds again whenever it is saved");
  app.add_option("--capture", play.capture, "Record the run as a scene that renders to the same samples")
      ->type_name("SCENE");
}

void declare(CLI::App& app, Render& render) {
  app.add_option("scene", render.scene, "The scene")->type_name("SCENE")->required();
  app.add_option("-o,--output", render.output, "A .wav, .aiff, .flac, .ogg, .opus or .mp3 file")
      ->type_name("OUT")
      ->required();
  app.add_option("--bits", render.bits, "8, 16, 24 or 32 (float, the default for WAV)")->type_name("N");
  app.add_option("--block", render.block, "The pretended callback size; it changes no sample")
      ->check(CLI::Range(1, 1 << 30))
      ->option_text("FRAMES");
  app.add_option("--stems", render.stems, "Also write each bus to DIR/BUS.wav")->type_name("DIR");
  app.add_option("--report", render.report, "Write levels and each voice's fate as JSON")->type_name("FILE");
  app.add_option("--plot", render.plot, "Draw a timeline of the buses and voices")->type_name("FILE.svg");
}

void declare(CLI::App& app, Explain& explain) {
  app.add_option("scene", explain.scene, "The scene")->type_name("SCENE")->required();
  app.add_option("--sound", explain.sound, "The plays of a sound definition or a file")->type_name("S");
  app.add_option("--id", explain.id, "The plays that have this id")->type_name("ID");
}

void declare(CLI::App& app, Check& check) {
  app.add_option("scenes", check.scenes, "Scenes, mixes or Estella projects")
      ->type_name("SCENE|MIX")
      ->required();
}

void declare(CLI::App& app, Info& info) {
  app.add_option("files", info.files, "Sound files")->type_name("FILE")->required();
  app.add_flag("--json", info.json, "Print a JSON list");
}

void declare(CLI::App& app, Convert& convert) {
  app.add_option("inputs", convert.inputs, "Sound files or folders")->type_name("IN")->required();
  app.add_option("-o,--output", convert.output, "A file or a folder")->type_name("OUT|DIR")->required();
  app.add_option("--format", convert.format, "wav, aiff, flac, ogg, opus or mp3")->type_name("F");
  app.add_option("--bitrate", convert.bitrate, "For ogg, opus and mp3")->type_name("KBPS");
  app.add_option("--bits", convert.bits, "For wav, aiff and flac")->type_name("N");
  app.add_option("--rate", convert.rate, "Resample to this rate")
      ->check(CLI::Range(limits::min_sound_rate, limits::max_rate))
      ->option_text("HZ");
  app.add_flag("--reencode", convert.reencode, "Convert compressed input too, instead of copying it");
}

void declare(CLI::App& app, Devices& devices) {
  app.add_flag("--json", devices.json, "Print a JSON list");
}

void declare(CLI::App& app, OpenPanel& panel) {
  app.add_option("scene", panel.scene, "A scene, mix or Estella project")->type_name("SCENE|MIX")->required();
  app.add_option("--port", panel.port, "On 127.0.0.1; a free one by default")
      ->check(CLI::Range(0, 65535))
      ->option_text("N");
  app.add_option("--device", panel.device, "An index, name or part of a name from `mixtide devices`")
      ->type_name("D");
  app.add_flag("--watch", panel.watch, "Merge the file's changes whenever it is saved");
}

void declare(CLI::App& app, Bench& bench) {
  app.add_option("--voices", bench.voices, "How many play while callbacks are timed (256)")
      ->check(CLI::Range(1, limits::voices))
      ->option_text("N");
  app.add_flag("--json", bench.json, "Print a JSON object");
}

#ifdef MIXTIDE_LINKS_ALSA
// NOLINTNEXTLINE(modernize-avoid-variadic-functions): ALSA dictates the type.
void ignore_alsa(const char*, int, const char*, int, const char*, ...) {}
#endif

/// The drivers print a line for each device and server that is not there. What matters arrives as an event.
void silence_drivers() {
#ifdef MIXTIDE_LINKS_ALSA
  snd_lib_error_set_handler(&ignore_alsa);
#endif
#ifdef MIXTIDE_WITH_JACK
  jack_set_error_function([](const char*) {});
  jack_set_info_function([](const char*) {});
#endif
}

Status parse_and_run(const std::vector<std::string>& words) {
  CLI::App app("Mixtide, a real-time game audio mixer.", "mixtide");
  app.set_version_flag("--version", std::string("mixtide ") + version());
  app.footer(
      "`mixtide COMMAND --help` lists a command's options.\n"
      "Exit status: 0 done, 1 an expectation failed, 2 bad usage or input, 3 a device or output failure.");
  app.require_subcommand(0, 1);

  std::function<Status()> chosen;
  auto command = [&]<class Arguments>(const char* name, Arguments defaults, const char* summary) {
    auto arguments = std::make_shared<Arguments>(std::move(defaults));
    CLI::App* subcommand = app.add_subcommand(name, summary)->footer("");
    declare(*subcommand, *arguments);
    subcommand->callback([&chosen, arguments] { chosen = [arguments] { return run(*arguments); }; });
  };
  command("demo", Demo{}, "Play a built-in scene, or with no sound device write it to a file");
  command("play", Play{}, "Play sound files and scenes, all at once");
  command("render", Render{}, "Render a scene to a sound file, and test its expectations");
  command("explain", Explain{}, "Tell what became of a sound's plays, and its gain at every stage");
  command("check", Check{}, "List every problem in a scene or mix, and in the files it names");
  command("info", Info{}, "Show the format, length, loop points, peak and loudness of sound files");
  command("convert", Convert{}, "Convert sound files, or folders of them");
  command("devices", Devices{}, "List the sound devices");
  command("panel", OpenPanel{}, "Open the mixer in a browser");
  command("bench", Bench{}, "Measure how many voices fit on this machine, and at what latency");

  try {
    app.parse(std::vector(words.rbegin(), words.rend() - 1));  // CLI11 takes them backwards.
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Status::done;
  } catch (const CLI::ParseError& error) {
    auto given = app.get_subcommands();
    bool unknown = given.empty() && words.size() > 1 && !words[1].starts_with('-');
    say(unknown ? "unknown command \"" + words[1] + '"' : error.what());
    say("try `mixtide " + (given.empty() ? "" : given.front()->get_name() + ' ') + "--help`");
    return Status::bad_input;
  }
  if (chosen) return chosen();
  std::cerr << app.help();
  return Status::bad_input;
}

}  // namespace
}  // namespace mixtide::cli

int main(int argc, char** argv) {
  using namespace mixtide::cli;
  prepare_console();
  report_oversized_files();
  silence_drivers();
  Status status = Status::failed;
  try {
    status = parse_and_run(arguments_of(argc, argv));
  } catch (const std::exception& error) {
    say(error.what());
  }
  pass_on_interrupt();
  if (!output_works()) {
    say("cannot write to standard output");
    status = Status::failed;
  }
  return static_cast<int>(status);
}
