#include <fmt/format.h>

#include <bit>

#include "base/files.h"
#include "io/pictures/picture_files.h"

namespace mscope {

namespace {

static_assert(std::endian::native == std::endian::little, "counts and pixels are written as is");

/// NumPy's format, version 1.0. The rows follow its header as they lie in memory.
class NpyWriter final : public PictureWriter {
 public:
  NpyWriter(const std::filesystem::path& path, const PictureFormat& format, const std::string&)
      : file_(path) {
    const Size size = format.size;
    // The description is padded so that the whole header has 128 bytes, which aligns the data.
    constexpr char length = 118;
    const std::string description = fmt::format(
        "{{'descr': '<i8', 'fortran_order': False, 'shape': ({}, {}), }}", size.height, size.width);
    file_.reserve(128 + size.area() * sizeof(int64_t));
    file_.write(std::string{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, length, 0} +
                fmt::format("{:{}}\n", description, length - 1));
  }

  void add_rows(const Band& band) override { file_.write(band.counts); }
  void commit() override { file_.commit(); }

 private:
  OutputFile file_;
};

}  // namespace

MakePictureWriter& make_npy_writer = make_writer<NpyWriter>;

}  // namespace mscope
