#include "app/table_flags.h"

#include <fmt/ranges.h>

namespace mscope {

std::string flag_of(const OptionFacts& option) {
  std::string flag = fmt::format("--{}", option.group());
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string help_of(const OptionFacts& option, const std::string& usual) {
  std::vector<std::string> details;
  // A wide range only guards against mistakes, and would tell the reader nothing.
  if (!option.words.empty()) {
    details.push_back(any_of_text(names_of(option.words, std::identity())));
  } else if (option.range.most <= 100) {
    details.push_back(fmt::format("{} to {}", option.range.least, option.range.most));
  }
  if (!usual.empty()) details.push_back(usual + " by default");
  return details.empty() ? option.help
                         : fmt::format("{} ({})", option.help, fmt::join(details, "; "));
}

InputError idle_option(std::string_view flag, std::string_view cause) {
  return InputError(fmt::format("{} would change nothing here: {}", flag, cause));
}

}  // namespace mscope
