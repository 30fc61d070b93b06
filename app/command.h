#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mscope {

struct Option {
  std::string names;       ///< "--size", "-o,--output", or "FILE" for a positional argument.
  std::string value_name;  ///< Empty for a switch.
  std::string help;
  std::function<void(const std::string& value)> set;  ///< Throws InputError for a bad value.
  bool repeatable = false;
};

/// A subcommand. Its options' setters and `run` share their state through what they capture.
struct Command {
  std::string name;  ///< Empty for the window.
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  std::function<int()> run;  ///< Returns the exit status.
  /// Whether the parsed options need a driver, in which case the command runs under the supervisor.
  /// An empty function means never.
  std::function<bool()> uses_drivers;
};

/// Picks the command that the arguments name and sets its options. Returns null after printing the
/// help or the version. The first of `commands` is the one with no name. Throws InputError.
const Command* parse_command_line(const std::vector<Command>& commands,
                                  std::vector<std::string> arguments);

/// Such as "-o" and "--output".
std::vector<std::string> option_names(const Command& command);

Command window_command();
Command render_command();
Command video_command();
Command convert_command();
Command devices_command();
Command doctor_command();
Command bench_command();
Command places_command();
/// `commands` is read when the command runs.
Command completion_command(const std::vector<Command>& commands);

}  // namespace mscope
