#include "fractal/orbit/orbit_values.h"

#include <algorithm>
#include <utility>

namespace mscope {

namespace {

/// Writing and reading must round alike, so this library is compiled with no fused multiply-adds.
OrbitValues::Value predicted(OrbitValues::Value z, OrbitValues::Value c) {
  return {z.real() * z.real() - z.imag() * z.imag() + c.real(), 2 * z.real() * z.imag() + c.imag()};
}

double larger_part(OrbitValues::Value z) {
  return std::max(std::abs(z.real()), std::abs(z.imag()));
}

}  // namespace

void OrbitValues::append(Value value) {
  const size_t place = size_ % chunk_size;
  const bool compressed = c_ && size_ >= uncompressed;
  if (compressed) last_ = predicted(last_, *c_);
  if (!compressed || place == 0 || larger_part(last_ - value) > tolerance * larger_part(value)) {
    open_.waypoints.push_back(last_ = value);
    if (compressed) open_.places.push_back(static_cast<uint16_t>(place));
  }
  if (++size_ % chunk_size != 0) return;
  // The copy has no spare capacity.
  full_.push_back(std::make_shared<const Chunk>(open_));
  open_.waypoints.clear();
  open_.places.clear();
}

void OrbitValues::read(size_t first, std::span<Value> values) const {
  while (!values.empty()) {
    const Chunk& chunk = first / chunk_size < full_.size() ? *full_[first / chunk_size] : open_;
    const size_t begin = first % chunk_size;
    const size_t count = std::min(values.size(), chunk_size - begin);
    if (chunk.places.empty()) {
      std::copy_n(&chunk.waypoints[begin], count, values.begin());
    } else {
      const Value c = c_.value_or(0);
      size_t next = std::ranges::upper_bound(chunk.places, begin) - chunk.places.begin() - 1;
      Value z;
      for (size_t place = chunk.places[next]; place < begin + count; ++place) {
        const bool stored = next < chunk.places.size() && chunk.places[next] == place;
        z = stored ? chunk.waypoints[next++] : predicted(z, c);
        if (place >= begin) values[place - begin] = z;
      }
    }
    first += count;
    values = values.subspan(count);
  }
}

void OrbitValues::save(ByteWriter& write) const {
  write(size_);
  write(last_);
  for (size_t i = 0; i <= full_.size(); ++i) {
    const Chunk& chunk = i < full_.size() ? *full_[i] : open_;
    write(chunk.waypoints);
    write(chunk.places);
  }
}

void OrbitValues::load(ByteReader& read) {
  read(size_);
  read(last_);
  full_.clear();
  for (;; full_.push_back(std::make_shared<const Chunk>(std::exchange(open_, {})))) {
    read(open_.waypoints);
    read(open_.places);
    if (full_.size() == size_ / chunk_size) return;
  }
}

}  // namespace mscope
