#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mscope {

struct TomlValue;
using TomlArray = std::vector<TomlValue>;
struct TomlValue : std::variant<std::string, bool, int64_t, float, double, TomlArray> {
  using variant::variant;
};

/// Writes keys in the order in which they are given, since toml++ would sort those of a whole
/// table.
class TomlWriter {
 public:
  /// Starts "[name]".
  void table(std::string_view name);
  /// Starts "[[name]]", the next table of a list.
  void list_item(std::string_view name);
  void set(std::string_view key, const TomlValue& value);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace mscope
