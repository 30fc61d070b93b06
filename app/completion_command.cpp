#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "app/command.h"
#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

/// The options whose values are words that can be offered.
std::map<std::string, std::string> words_by_option(const std::vector<Command>& commands) {
  std::map<std::string, std::string> words;
  for (const Command& command : commands) {
    for (const Option& option : command.options) {
      // A positional argument is known by the command's name before it.
      if (option.words)
        words[option.names.starts_with('-') ? option.names : command.name] =
            fmt::format("{}", fmt::join(option.words(), " "));
    }
  }
  return words;
}

std::string command_names(const std::vector<Command>& commands) {
  return fmt::format("{}",
                     fmt::join(names_of(std::span(commands).subspan(1), &Command::name), " "));
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string script =
      "_mandelscope() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case "
      "${COMP_WORDS[COMP_CWORD-1]} in\n";
  for (const auto& [option, words] : words_by_option(commands))
    script += fmt::format("    {}) words='{}' ;;\n", option, words);
  script += fmt::format(
      "  esac\n  if [ \"$COMP_CWORD\" = 1 ]; then "
      "words='{}'; fi\n"
      "  if [[ $word == -* ]]; then\n    case ${{COMP_WORDS[1]}} in\n",
      command_names(commands));
  // The window has no name, and its pattern matches anything, so it goes last.
  for (const Command& command : std::views::reverse(commands)) {
    script += fmt::format("      {}) words='{}' ;;\n", command.name.empty() ? "*" : command.name,
                          fmt::join(option_names(command), " "));
  }
  return script +
         "    esac\n  fi\n  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o "
         "default -F _mandelscope mandelscope\n";
}

std::string fish_completion(const std::vector<Command>& commands) {
  const std::string names = command_names(commands);
  std::map<std::string, std::string> words = words_by_option(commands);
  std::string script =
      fmt::format("complete -c mandelscope -n __fish_use_subcommand -a '{}'\n", names);
  for (const Command& command : commands) {
    for (const std::string& option : option_names(command)) {
      if (!option.starts_with("--")) continue;
      script +=
          fmt::format("complete -c mandelscope -n '{}__fish_seen_subcommand_from {}' -l {}{}\n",
                      command.name.empty() ? "not " : "",
                      command.name.empty() ? names : command.name, option.substr(2),
                      words.contains(option) ? fmt::format(" -x -a '{}'", words[option]) : "");
    }
  }
  return script;
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  const std::vector<std::string> shells{"bash", "zsh", "fish"};
  return {.name = "completion",
          .summary = "Print a script that lets a shell complete commands and options",
          .examples = "source <(mandelscope completion bash)\nmandelscope completion fish | source",
          .options = {choice_option("SHELL", "SHELL", "Your shell", shells,
                                    [=](size_t index) { *shell = shells[index]; })},
          .run = [shell, shells, &commands] {
            if (shell->empty())
              throw InputError("completion needs the name of a shell: " + any_of_text(shells));
            if (*shell == "zsh") fmt::print("autoload -Uz bashcompinit && bashcompinit\n");
            fmt::print("{}",
                       *shell == "fish" ? fish_completion(commands) : bash_completion(commands));
            return 0;
          }};
}

}  // namespace mscope
