#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Values as they lie in memory, for cache files that only the same build will read.

namespace mscope {

struct ByteWriter {
  template <class T>
  void operator()(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void operator()(const std::vector<T>& values) {
    (*this)(values.size());
    if (!values.empty())
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }

  std::string bytes;
};

/// The bytes must be those of a ByteWriter that was given the same types in the same order.
struct ByteReader {
  template <class T>
  void operator()(T& value) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  template <class T>
  void operator()(std::vector<T>& values) {
    size_t count = 0;
    (*this)(count);
    values.resize(count);
    if (count > 0)
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(T)));
  }

  std::string_view bytes;
};

}  // namespace mscope
