// What several readers share.

#include "io/readers.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "io/text.h"

namespace mscope {

namespace {

/// Old files name things in DOS's code pages, while our own files must be UTF-8.
std::string as_utf8(std::string_view bytes) {
  using Json = nlohmann::json;
  return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string letters_and_digits(std::string_view name) {
  std::string kept = lower_case(name);
  std::erase_if(kept, [](uint8_t letter) { return std::isalnum(letter) == 0; });
  return kept;
}

}  // namespace

std::vector<BracedBlock> braced_blocks(std::string_view text) {
  std::vector<BracedBlock> blocks;
  std::string_view last_line;
  bool inside = false;
  for (const Line& line : lines_of(text)) {
    std::string_view rest = trimmed(line.text.substr(0, line.text.find(';')));
    if (const size_t brace = rest.find('{'); brace != std::string_view::npos) {
      const std::string_view name = brace > 0 ? trimmed(rest.substr(0, brace)) : last_line;
      blocks.push_back({as_utf8(name.substr(0, 100)), line.number});
      rest.remove_prefix(brace + 1);
      inside = true;
    }
    if (!rest.empty()) last_line = rest;
    if (!inside || rest.empty()) continue;
    BracedBlock& block = blocks.back();
    block.closed = rest.find('}') != std::string_view::npos;
    inside = !block.closed;
    rest = rest.substr(0, rest.find('}'));
    block.body += rest;
    if (rest.ends_with('\\')) {
      block.body.pop_back();
    } else {
      block.body += '\n';
    }
  }
  return blocks;
}

FileEntry palette_entry(Palette palette) {
  palette.name = as_utf8(palette.name);
  return {.loaded = {.location = {.colouring = {std::move(palette)}}, .has_colouring = true},
          .has_view = false};
}

std::string palette_name_of(std::string_view source) {
  return extension_of(source).empty() ? "pasted" : std::filesystem::path(source).stem().string();
}

std::optional<Formula> formula_called(std::string_view name) {
  const std::string key = letters_and_digits(name);
  const size_t digits = std::min(key.find_first_of("0123456789"), key.size());
  std::string stem = key.substr(0, digits);
  if (stem == "multibrot" || stem == "mandel" || stem == "mandelbrotset") stem = "mandelbrot";
  if (stem == "mandelbar" || stem == "mbar") stem = "tricorn";
  for (const Family& family : families()) {
    if (letters_and_digits(family.name) != stem) continue;
    for (int power = 2; power <= Phase::max_named_power; ++power) {
      if (digits < key.size() && key.substr(digits) != std::to_string(power)) continue;
      return Formula::parse(std::string(family.name) + "^" + std::to_string(power));
    }
  }
  return std::nullopt;
}

}  // namespace mscope
