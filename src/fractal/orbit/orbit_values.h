#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/raw_bytes.h"

namespace mscope {

/// An orbit's values in doubles. Copies share nearly all their memory.
///
/// A long orbit of z^2 + c is compressed by Zhuoran's method. Each value is predicted from the one
/// before, in doubles, and is stored as a *waypoint* only when the prediction has drifted.
class OrbitValues {
 public:
  using Value = std::complex<double>;

  /// The values up to here are all stored, since pixels spend most of their plain steps on them.
  static constexpr size_t uncompressed = size_t{1} << 20;
  /// The most that a value changes, relative to its larger part.
  static constexpr double tolerance = 0x1p-44;

  /// Without `c`, nothing is compressed.
  explicit OrbitValues(std::optional<Value> c) : c_(c) {}

  void append(Value value);
  size_t size() const { return size_; }
  Value back() const { return last_; }

  void read(size_t first, std::span<Value> values) const;
  Value operator[](size_t index) const {
    Value value;
    read(index, {&value, 1});
    return value;
  }

  void save(ByteWriter& write) const;
  void load(ByteReader& read);

 private:
  static constexpr size_t chunk_size = size_t{1} << 16;

  struct Chunk {
    std::vector<Value> waypoints;
    std::vector<uint16_t> places;  ///< Of the waypoints. Empty if every value is one.
  };

  std::optional<Value> c_;
  std::vector<std::shared_ptr<const Chunk>> full_;
  Chunk open_;
  size_t size_ = 0;
  Value last_;
};

}  // namespace mscope
