#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "io/values.h"

namespace mscope {

/// The keys and values of a text file, whatever its syntax. Keys match in any case. Each getter
/// returns nothing for a missing key, and throws an InputError with the file, the line and the key
/// for a bad value.
class Fields {
 public:
  /// The type that the TOML parser gave a value. An unquoted real has been rounded to a double.
  /// `empty` holds the place of an array's item that has no keys, and is never unread.
  enum class Kind { text, integer, real, empty };

  explicit Fields(std::string_view source) : source_(source) {}

  /// Nested keys are joined with dots and array items are numbered: "formula.0.power".
  static Fields from_toml(std::string_view plain_text, std::string_view source);

  void add(std::string_view key, std::string_view value, int line, Kind kind = Kind::text);

  /// Adds each line that has a key, `separator` and a value, and passes the others to `other_line`.
  void add_lines(std::string_view plain_text, char separator,
                 const std::function<void(const Line&)>& other_line = {});

  const std::string& source() const { return source_; }

  /// Whether the key, or any below it, is present.
  bool has(std::string_view key) const;
  /// Throws InputError unless it is.
  const Fields& require(std::string_view key) const;
  /// The number of items in an array. Throws InputError when there are more than `most`.
  size_t count(std::string_view key, size_t most = SIZE_MAX) const;
  bool is_integer(std::string_view key) const;

  std::optional<std::string> text(std::string_view key) const;
  std::optional<Decimal> decimal(std::string_view key) const;
  std::optional<double> number(std::string_view key, double least = -1e300,
                               double most = 1e300) const;
  std::optional<int64_t> integer(std::string_view key, int64_t least, int64_t most) const;
  /// False when missing.
  bool flag(std::string_view key) const;

  /// "FILE, line N: KEY", with which a message starts.
  std::string describe(std::string_view key) const;
  InputError refusal(std::string_view key, std::string_view cause) const;

  /// The keys that no getter has asked for.
  std::vector<std::string> unread() const;

 private:
  struct Field {
    std::string value;
    int line = 0;
    Kind kind = Kind::text;
    int conflicting_line = 0;
    mutable bool read = false;
  };
  const Field* find(std::string_view key) const;

  std::string source_;
  std::map<std::string, Field> fields_;
};

}  // namespace mscope
