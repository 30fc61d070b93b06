#pragma once

#include <map>
#include <string>
#include <string_view>

#include "io/text_file.h"

namespace mscope {

/// The `key=value/value` words of a .par entry. Keys are in lower case, and the last of one counts.
/// Functions that read a value throw InputError.
class ParWords {
 public:
  explicit ParWords(std::string_view body);

  bool has(const std::string& key) const { return !text(key).empty(); }
  /// Whether an option such as `potential=` is given, and is not switched off.
  bool uses(const std::string& key) const;
  void set(const std::string& key, std::string_view value) { values_[key] = value; }
  /// For a key that the entry leaves out.
  void set_default(const std::string& key, std::string_view value);

  std::string_view text(const std::string& key) const;
  size_t count(const std::string& key) const;
  /// One of the values, in lower case. It is empty when there is none.
  std::string word(const std::string& key, size_t index = 0) const;
  Decimal decimal(const std::string& key, size_t index, std::string_view otherwise = "") const;
  double number(const std::string& key, size_t index, std::string_view otherwise = "0") const;
  /// Fractint drops any fraction.
  int whole(const std::string& key, size_t index = 0, std::string_view otherwise = "0") const;

  /// The release whose rules apply, such as 1960 for 19.6.
  int release() const;
  /// Whether Fractint wrote the entry, and so drew it.
  bool is_complete() const { return values_.contains("reset"); }
  bool gives_a_view() const { return has("type") || has("corners") || has("center-mag"); }

  std::string wrapped;  ///< The key whose value is cut in two, if any is.

 private:
  std::map<std::string, std::string> values_;
};

/// Files of both kinds may also hold remarks, and entries of other kinds such as "frm:Name {".
bool is_par_entry(const BracedBlock& block);

/// For a part of Fractint that we lack, such as "its inside=startrail".
InputError not_drawn(std::string_view what);

}  // namespace mscope
