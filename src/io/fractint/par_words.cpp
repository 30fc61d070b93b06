#include "io/fractint/par_words.h"

#include <fmt/format.h>

#include <algorithm>

namespace mscope {

ParWords::ParWords(std::string_view body) {
  std::string last;
  for (const std::string_view word : split(body, " \t\n")) {
    const size_t equals = word.find('=');
    // A mail program may have wrapped a number, whose first part would be another place.
    if (equals == std::string_view::npos && word.find_first_of("0123456789") < 3 &&
        (last == "center-mag" || last == "corners" || last == "params" || last == "maxiter")) {
      wrapped = last;
    }
    last = lower_case(word.substr(0, equals));
    if (equals == std::string_view::npos && last != "reset") continue;
    if (last == "center-mag" || last == "corners") {
      values_.erase("center-mag");
      values_.erase("corners");
    }
    values_[last] = equals == std::string_view::npos ? "" : word.substr(equals + 1);
  }
}

bool ParWords::uses(const std::string& key) const {
  const std::string first = word(key);
  return first.find_first_not_of("0.") != std::string::npos && first != "n" && first != "no";
}

void ParWords::set_default(const std::string& key, std::string_view value) {
  if (!has(key)) values_[key] = value;
}

std::string_view ParWords::text(const std::string& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::string_view() : found->second;
}

size_t ParWords::count(const std::string& key) const {
  return has(key) ? std::ranges::count(text(key), '/') + 1 : 0;
}

std::string ParWords::word(const std::string& key, size_t index) const {
  std::string_view rest = text(key);
  for (size_t i = 0; i < index; ++i)
    rest.remove_prefix(std::min(rest.find('/'), rest.size() - 1) + 1);
  return lower_case(rest.substr(0, rest.find('/')));
}

Decimal ParWords::decimal(const std::string& key, size_t index, std::string_view otherwise) const {
  const std::string value = word(key, index);
  return Decimal::parse(value.empty() ? otherwise : value, "in " + key + "=,");
}

double ParWords::number(const std::string& key, size_t index, std::string_view otherwise) const {
  return parse_number(decimal(key, index, otherwise).text(), "in " + key + "=,");
}

int ParWords::whole(const std::string& key, size_t index, std::string_view otherwise) const {
  return static_cast<int>(parse_number(decimal(key, index, otherwise).text(), "in " + key + "=,",
                                       -INT32_MAX, INT32_MAX));
}

int ParWords::release() const {
  if (!is_complete()) return Numbering().release;
  // Releases up to 17.3 did not write their number.
  return whole("reset") > 0 ? whole("reset") : 1730;
}

bool is_par_entry(const BracedBlock& block) {
  const std::string name = lower_case(block.name);
  for (const char* kind : {"frm:", "ifs:", "lsys:"}) {
    if (name.starts_with(kind)) return false;
  }
  const ParWords words(block.body);
  return name != "comment" && (words.gives_a_view() || words.has("colors"));
}

InputError not_drawn(std::string_view what) {
  return InputError(fmt::format("it needs {}, which Mandelscope does not draw", what));
}

}  // namespace mscope
