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
  /// The values that a shell offers. It may be empty.
  std::function<std::vector<std::string>()> words;
};

/// A switch that gives `target` this value.
template <class Value>
Option switch_option(std::string names, std::string help, Value& target,
                     std::type_identity_t<Value> value = true) {
  return {std::move(names), "", std::move(help),
          [&target, value](const std::string&) { target = value; }};
}

/// An option that keeps its text in `value`.
template <class Value>
Option text_option(std::string names, std::string value_name, std::string help, Value& value) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&value](const std::string& text) { value = text; }};
}

/// An option that takes one of `words`, and passes its index to `set`. The help lists them.
Option choice_option(const std::string& name, std::string value_name, const std::string& help,
                     const std::vector<std::string>& words, const std::function<void(size_t)>& set);

/// Has each option from number `first` on pass its names to `note` when it is given.
void watch_options(std::vector<Option>& options, size_t first,
                   const std::function<void(const std::string& names)>& note);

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

/// "mandelscope", and the command's name if it has one.
std::string invocation(const Command& command);

constexpr const char* exit_statuses =
    "0 done, 1 failed while running, 2 bad arguments or a bad file.";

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
/// `commands` is read when these run.
Command completion_command(const std::vector<Command>& commands);
Command man_command(const std::vector<Command>& commands);

}  // namespace mscope
