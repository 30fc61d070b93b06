#include "io/places/shader_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"

namespace mscope {

namespace {

std::string required_text(const Fields& fields, const std::string& key) {
  std::optional<std::string> text = fields.require(key).text(key);
  if (text->size() > UserShader::max_bytes) throw fields.refusal(key, "is longer than 1 MiB");
  if (text->find('\0') != std::string::npos) throw fields.refusal(key, "has a zero byte in it");
  return std::move(*text);
}

double uniform_number(const Fields& fields, const std::string& key) {
  return parse_uniform_value(required_text(fields, key), fields.describe(key));
}

/// A type and a value as Fraktaler 3 needs them, which is with the type of one component.
std::pair<const char*, TomlValue> fraktaler_value(const std::string& type, double value) {
  const auto whole = static_cast<int64_t>(std::clamp<double>(value, INT32_MIN, UINT32_MAX));
  if (type.starts_with('b')) return {"bool", value != 0};
  if (type.starts_with('i')) return {"int", whole};
  if (type.starts_with('u')) return {"uint", whole};
  return {"float", value};
}

}  // namespace

double parse_uniform_value(std::string_view text, std::string_view what) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  return parse_number(text, what, -UserShader::largest_value, UserShader::largest_value);
}

UserShader load_shader(const std::filesystem::path& path) {
  return {.name = path.filename().string(),
          .source = plain_text(read_file(path, UserShader::max_bytes), path.string()),
          .file = std::filesystem::absolute(path)};
}

std::optional<UserShader> read_own_shader(const Fields& fields, const std::string& table) {
  if (!fields.has(table + "shader")) return {};
  UserShader shader{fields.text(table + "shader.name").value_or("the shader"),
                    required_text(fields, table + "shader.source")};
  // The name appears in messages and in the question whether to run it.
  std::erase_if(shader.name, [](uint8_t byte) { return byte < ' '; });
  for (size_t i = 0, count = fields.count(table + "shader.uniforms"); i < count; ++i) {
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

void write_own_shader(const UserShader& shader, TomlWriter& file, const std::string& table) {
  TomlArray uniforms;
  for (const auto& [name, values] : shader.values) {
    TomlArray item(values.begin(), values.end());
    item.emplace(item.begin(), name);
    uniforms.emplace_back(item);
  }
  file.table(table + ".shader");
  file.set("name", shader.name);
  if (!uniforms.empty()) file.set("uniforms", uniforms);
  file.set("source", shader.source);
}

std::optional<UserShader> read_fraktaler_shader(const Fields& fields) {
  if (trimmed(fields.text("colour.shader").value_or("")).empty()) return {};
  UserShader shader{"Fraktaler's shader", required_text(fields, "colour.shader")};
  for (size_t i = 0, count = fields.count("colour.uniforms"); i < count; ++i) {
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

void write_fraktaler_shader(const UserShader& shader, TomlWriter& file) {
  file.table("colour");
  file.set("shader", shader.source);
  for (const auto& [name, values] : shader.values) {
    const size_t bracket = name.find('[');
    const bool is_item = bracket != std::string::npos;
    for (int component = 0; component < std::ssize(values); ++component) {
      const auto [type, value] = fraktaler_value(shader.type_of(name), values[component]);
      file.list_item("colour.uniforms");
      file.set("name", is_item ? name.substr(0, bracket) + "[0]" : name);
      file.set("index", int64_t{is_item ? std::strtol(&name[bracket + 1], nullptr, 10) : 0});
      file.set("component", component);
      file.set("type", type);
      file.set("value", value);
    }
  }
}

}  // namespace mscope
