#include "app/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

std::string footer(const Command& command, const std::vector<Command>& commands) {
  std::string text;
  if (command.name.empty()) {
    text += "Commands (each has its own --help):\n";
    for (const Command& other : commands) {
      if (!other.name.empty()) text += fmt::format("  {:<12}{}\n", other.name, other.summary);
    }
    text += "\n";
  }
  if (!command.examples.empty()) {
    text += "Examples:\n";
    for (const Line& line : lines_of(command.examples)) text += fmt::format("  {}\n", line.text);
    text += "\n";
  }
  return text + "Exit status: " + exit_statuses;
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string help = wrap_words(option.help, 68);
  if (option.value_name.empty() && option.names.starts_with('-')) {
    return app.add_flag(option.names)->description(help)->disable_flag_override();
  }
  CLI::Option* declared = app.add_option(option.names)->description(help);
  if (option.names.starts_with('-')) declared->type_name(option.value_name);
  if (!option.names.starts_with('-') && option.repeatable)
    declared->expected(1, -1)->allow_extra_args();
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

/// Throws InputError, listing the commands, if the first argument looks like a mistyped command. It
/// would otherwise be reported as a missing file.
void refuse_unknown_command(const std::vector<Command>& commands,
                            const std::vector<std::string>& arguments) {
  if (arguments.empty()) return;
  const std::string& word = arguments.front();
  std::error_code ignored;
  if (word.starts_with('-') || word.find_first_of("./\\") != std::string::npos ||
      std::filesystem::exists(word, ignored)) {
    return;
  }
  const auto names = names_of(std::span(commands).subspan(1), &Command::name);
  throw InputError(fmt::format("\"{}\" is neither a file nor a command ({}).{}", word,
                               fmt::join(names, ", "), suggestion(word, names)));
}

/// Names the first argument that looks like an option and is none.
std::optional<std::string> unknown_option(const Command& command,
                                          const std::vector<std::string>& arguments) {
  const std::vector<std::string> names = option_names(command);
  for (const std::string& argument : arguments) {
    const std::string word = argument.substr(0, argument.find('='));
    if (!word.starts_with("--") || word == "--" || std::ranges::count(names, word) > 0) continue;
    return fmt::format("{} is not an option of {}.{}", word, invocation(command),
                       suggestion(word, names));
  }
  return std::nullopt;
}

}  // namespace

std::string invocation(const Command& command) {
  return command.name.empty() ? "mandelscope" : "mandelscope " + command.name;
}

Option choice_option(const std::string& name, std::string value_name, const std::string& help,
                     const std::vector<std::string>& words,
                     const std::function<void(size_t)>& set) {
  return {name,
          std::move(value_name),
          fmt::format("{}: {}", help, any_of_text(words)),
          [=](const std::string& text) { set(index_among(words, text, name)); },
          false,
          [=] { return words; }};
}

void watch_options(std::vector<Option>& options, size_t first,
                   const std::function<void(const std::string& names)>& note) {
  for (Option& option : std::span(options).subspan(first)) {
    option.set = [note, names = option.names, set = option.set](const std::string& text) {
      note(names);
      set(text);
    };
  }
}

std::vector<std::string> option_names(const Command& command) {
  std::vector<std::string> names{"--help", "--version"};
  for (const Option& option : command.options) {
    for (const std::string_view name : split(option.names, ",")) {
      if (name.starts_with('-')) names.emplace_back(name);
    }
  }
  return names;
}

const Command* parse_command_line(const std::vector<Command>& commands,
                                  std::vector<std::string> arguments) {
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  auto command = std::ranges::find(commands, arguments.empty() ? "" : arguments[0], &Command::name);
  if (command == commands.end() || command->name.empty()) {
    command = commands.begin();
    refuse_unknown_command(commands, arguments);
  } else {
    arguments.erase(arguments.begin());
  }

  CLI::App app(command->summary, invocation(*command));
  app.allow_windows_style_options(false);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("-V,--version", "mandelscope " MANDELSCOPE_VERSION, "Print the version");
  app.footer([&] { return footer(*command, commands); });
  std::vector<const CLI::Option*> declared;
  declared.reserve(command->options.size());
  for (const Option& option : command->options) declared.push_back(declare(app, option));
  try {
    app.parse(
        std::vector(arguments.rbegin(), arguments.rend()));  // CLI11 takes them from the back.
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}\nSee {} --help",
                                 unknown_option(*command, arguments).value_or(error.what()),
                                 invocation(*command)));
  }

  for (size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command->options[i];
    const std::vector<std::string>& values = declared[i]->results();
    // Of repeated options the last one wins, so that a script can override its own defaults.
    for (size_t k = 0; k < values.size(); ++k) {
      if (option.repeatable || k + 1 == values.size()) option.set(values[k]);
    }
  }
  return &*command;
}

}  // namespace mscope
