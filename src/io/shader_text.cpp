#include "io/shader_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/files.h"
#include "io/text.h"

namespace mscope {

namespace {

/// A location must be UTF-8, and an editor may have saved a shader's comments in another encoding.
std::string with_bad_bytes_replaced(const std::string& text) {
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
      .get<std::string>();
}

/// A TOML string that keeps the source's lines, so that a person can read it before agreeing to it.
std::string toml_lines(const std::string& source) {
  std::string text = "\"\"\"";
  std::istringstream lines(source + "\n");
  for (std::string line; std::getline(lines, line);) {
    const std::string quoted = toml_string(line);
    text += "\n" + quoted.substr(1, quoted.size() - 2);
  }
  return text + "\"\"\"";
}

std::string required_text(const Fields& fields, const std::string& key) {
  std::optional<std::string> text = fields.text(key);
  if (!text) throw fields.refusal(key, "is missing");
  if (text->size() > UserShader::max_bytes) throw fields.refusal(key, "is longer than 1 MiB");
  if (text->find('\0') != std::string::npos) throw fields.refusal(key, "has a zero byte in it");
  return std::move(*text);
}

double uniform_number(const Fields& fields, const std::string& key) {
  return parse_uniform_value(required_text(fields, key), fields.describe(key));
}

/// A type and a value as Fraktaler 3 needs them, which is with the type of one component.
std::string fraktaler_value(const std::string& type, double value) {
  if (type.starts_with('b')) return fmt::format("type = \"bool\"\nvalue = {}", value != 0);
  if (type.starts_with('i'))
    return fmt::format("type = \"int\"\nvalue = {:.0f}", std::trunc(value));
  if (type.starts_with('u'))
    return fmt::format("type = \"uint\"\nvalue = {:.0f}", std::trunc(value));
  return fmt::format("type = \"float\"\nvalue = {:.9e}", value);
}

}  // namespace

double parse_uniform_value(std::string_view text, std::string_view what) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  return parse_number(text, what, -UserShader::largest_value, UserShader::largest_value);
}

UserShader load_shader(const std::filesystem::path& path) {
  return {.name = path.filename().string(),
          .source = with_bad_bytes_replaced(
              plain_text(read_file(path, UserShader::max_bytes), path.string())),
          .file = std::filesystem::absolute(path)};
}

std::optional<UserShader> read_own_shader(const Fields& fields, const std::string& table) {
  if (!fields.has(table + "shader")) return {};
  UserShader shader{fields.text(table + "shader.name").value_or("the shader"),
                    required_text(fields, table + "shader.source")};
  // The name appears in messages and in the question whether to run it.
  std::erase_if(shader.name, [](uint8_t byte) { return byte < ' '; });
  for (size_t i = 0; fields.has(fmt::format("{}shader.uniforms.{}", table, i)); ++i) {
    const auto item = [&](size_t at) {
      return fmt::format("{}shader.uniforms.{}.{}", table, i, at);
    };
    std::vector<double>& values = shader.values[required_text(fields, item(0))];
    values = {uniform_number(fields, item(1))};
    for (size_t at = 2; fields.has(item(at)); ++at)
      values.push_back(uniform_number(fields, item(at)));
  }
  return shader;
}

std::string own_shader_text(const UserShader& shader) {
  std::string text = fmt::format("\n[colouring.shader]\nname = {}\n", toml_string(shader.name));
  if (!shader.values.empty()) {
    text += "uniforms = [\n";
    for (const auto& [name, values] : shader.values) {
      text += fmt::format("  [{}, {}],\n", toml_string(name), fmt::join(values, ", "));
    }
    text += "]\n";
  }
  return text + fmt::format("source = {}\n", toml_lines(shader.source));
}

std::optional<UserShader> read_fraktaler_shader(const Fields& fields) {
  if (trimmed(fields.text("colour.shader").value_or("")).empty()) return {};
  UserShader shader{"Fraktaler's shader", required_text(fields, "colour.shader")};
  for (size_t i = 0; fields.has(fmt::format("colour.uniforms.{}", i)); ++i) {
    const std::string item = fmt::format("colour.uniforms.{}.", i);
    std::string name = required_text(fields, item + "name");
    // Every item of an array has the name of the first, and its own index.
    if (name.ends_with("[0]")) {
      const int64_t index = fields.integer(item + "index", 0, 65535).value_or(0);
      name = fmt::format("{}[{}]", name.substr(0, name.size() - 3), index);
    }
    const auto component =
        static_cast<size_t>(fields.integer(item + "component", 0, 15).value_or(0));
    std::vector<double>& values = shader.values[name];
    values.resize(std::max(values.size(), component + 1));
    values[component] = uniform_number(fields, item + "value");
  }
  return shader;
}

std::string fraktaler_shader_text(const UserShader& shader) {
  std::string text = fmt::format("\n[colour]\nshader = {}\n", toml_lines(shader.source));
  for (const auto& [name, values] : shader.values) {
    const size_t bracket = name.find('[');
    const bool is_item = bracket != std::string::npos;
    for (size_t component = 0; component < values.size(); ++component) {
      text += fmt::format("\n[[colour.uniforms]]\nname = {}\nindex = {}\ncomponent = {}\n{}\n",
                          toml_string(is_item ? name.substr(0, bracket) + "[0]" : name),
                          is_item ? std::strtol(&name[bracket + 1], nullptr, 10) : 0, component,
                          fraktaler_value(shader.type_of(name), values[component]));
    }
  }
  return text;
}

}  // namespace mscope
