#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"

namespace mscope {

/// A complete RGBA8 texture whose first row is the picture's top. Every call, the destructor too,
/// needs a current context of its share group.
class Texture {
 public:
  explicit Texture(Size size);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  virtual ~Texture();

  unsigned name() const { return name_; }
  Size size() const { return size_; }

  void upload(int first_row, int rows, const uint32_t* pixels);
  std::vector<uint32_t> download() const;
  std::vector<uint32_t> download_row(int row) const;

 protected:
  /// Leaves the texture bound and without storage, for a subclass to supply.
  struct NoStorage {};
  Texture(Size size, NoStorage);

 private:
  unsigned name_ = 0;
  Size size_;
};

/// Throws DeviceError when GL has recorded an error, and clears the record.
void check_gl(const char* call);

}  // namespace mscope
