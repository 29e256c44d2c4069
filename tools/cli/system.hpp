// What the command needs of its process. The sources in posix/ and windows/ implement this and interrupt.hpp.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mixtide::cli {

/// main()'s arguments as UTF-8.
std::vector<std::string> arguments_of(int argc, char** argv);

/// Has the standard streams pass UTF-8 and escape sequences unchanged, until the process ends.
void prepare_console();
bool errors_go_to_terminal();

/// The bytes that standard input gives within `patience`, which may be none. Nothing once it has ended.
std::optional<std::string> read_input(std::chrono::milliseconds patience);

/// A new folder in `parent`, whose name begins with `stem`.
std::filesystem::path make_private_folder(const std::filesystem::path& parent, const std::string& stem,
                                          std::error_code& error);

}  // namespace mixtide::cli
