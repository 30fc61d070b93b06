#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "app/command.h"
#include "base/error.h"
#include "bench/scenes.h"
#include "io/gallery.h"
#include "io/text.h"

namespace mscope {

namespace {

/// The options whose values are words that can be offered.
std::map<std::string, std::string> words_by_option() {
  std::map<std::string, std::string> words{{"--device", "auto cpu all"},
                                           {"--precision", "auto f32 f64"},
                                           {"--route", "auto gl-sharing external-memory copy"},
                                           {"--gl-api", "auto glx egl"},
                                           {"--mapping", "smooth log histogram"}};
  for (const NamedLocation& place : gallery()) words["--location"] += place.name + " ";
  for (const BuiltInPalette& entry : built_in_palettes())
    words["--palette"] += entry.palette.name + " ";
  for (const Family& family : families()) words["--formula"] += std::string(family.name) + " ";
  for (const BenchScene& scene : standard_scenes()) words["--scene"] += scene.name + " ";
  return words;
}

std::string command_names(const std::vector<Command>& commands) {
  std::string names;
  for (const Command& command : commands) names += command.name + " ";
  return std::string(trimmed(names));
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string script =
      "_mandelscope() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case "
      "${COMP_WORDS[COMP_CWORD-1]} in\n";
  for (const auto& [option, words] : words_by_option())
    script += fmt::format("    {}) words='{}' ;;\n", option, trimmed(words));
  script += fmt::format(
      "    completion) words='bash zsh fish' ;;\n  esac\n  if [ \"$COMP_CWORD\" = 1 ]; then "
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
  std::map<std::string, std::string> words = words_by_option();
  std::string script =
      fmt::format("complete -c mandelscope -n __fish_use_subcommand -a '{}'\n", names);
  for (const Command& command : commands) {
    for (const std::string& option : option_names(command)) {
      if (!option.starts_with("--")) continue;
      script += fmt::format(
          "complete -c mandelscope -n '{}__fish_seen_subcommand_from {}' -l {}{}\n",
          command.name.empty() ? "not " : "", command.name.empty() ? names : command.name,
          option.substr(2),
          words.contains(option) ? fmt::format(" -x -a '{}'", trimmed(words[option])) : "");
    }
  }
  return script;
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script that lets a shell complete commands and options",
          .examples = "source <(mandelscope completion bash)\nmandelscope completion fish | source",
          .options = {{"SHELL", "SHELL", "bash, zsh or fish",
                       [shell](const std::string& text) { *shell = lower_case(text); }}},
          .run = [shell, &commands] {
            if (*shell != "bash" && *shell != "zsh" && *shell != "fish")
              throw InputError("completion needs the name of a shell: bash, zsh or fish");
            if (*shell == "zsh") fmt::print("autoload -Uz bashcompinit && bashcompinit\n");
            fmt::print("{}",
                       *shell == "fish" ? fish_completion(commands) : bash_completion(commands));
            return 0;
          }};
}

}  // namespace mscope
