#include "colour/user_shader.h"

#include <algorithm>
#include <cctype>

namespace mscope {

namespace {

/// The names, numbers and semicolons of GLSL, in order and without its comments.
std::vector<std::string_view> glsl_words(std::string_view text) {
  const auto is_letter = [](uint8_t byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  std::vector<std::string_view> words;
  while (!text.empty()) {
    size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (is_letter(text.front())) {
      length = std::ranges::find_if_not(text, is_letter) - text.begin();
      words.push_back(text.substr(0, length));
    } else if (text.front() == ';') {
      words.emplace_back(";");
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return words;
}

}  // namespace

bool UserShader::mentions(std::string_view word) const {
  return std::ranges::count(glsl_words(source), word) > 0;
}

std::string UserShader::type_of(std::string_view uniform) const {
  uniform = uniform.substr(0, uniform.find('['));
  bool in_declaration = false;
  std::string_view type;
  for (const std::string_view word : glsl_words(source)) {
    if (word == "uniform" || word == ";") {
      in_declaration = word == "uniform";
      type = {};
    } else if (in_declaration && type.empty()) {
      if (word != "lowp" && word != "mediump" && word != "highp") type = word;
    } else if (in_declaration && word == uniform) {
      return std::string(type);
    }
  }
  return {};
}

Traces UserShader::traces(const Traces& built_in) const {
  Traces needed = mentions("KF_Colour") ? built_in : Traces{};
  needed.angle |= mentions("getT");
  needed.distance |= mentions("getDE") || mentions("getDEX") || mentions("getDEY");
  needed.period |= mentions("getPeriod");
  return needed;
}

}  // namespace mscope
