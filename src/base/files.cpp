#include "base/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <fstream>

#ifdef __linux__
#include <fcntl.h>
#endif
#ifdef _WIN32
#define ftello _ftelli64
#define fseeko _fseeki64
#endif

#include "base/error.h"
#include "base/system.h"
#include "base/temporary_files.h"

namespace mscope {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
  if (size > max_bytes) {
    throw InputError(fmt::format("{} has {} bytes; the limit for this kind of file is {}",
                                 path.string(), size, max_bytes));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return bytes;
}

PendingFile::PendingFile(const fs::path& destination) {
  // Resolving links makes the rename replace the file that a link points to, not the link.
  std::error_code error;
  destination_ = fs::weakly_canonical(destination, error);
  if (error) destination_ = destination;
  temporary_ = new_temporary_name(destination_.parent_path());
  temporary_ += destination.extension();
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void PendingFile::commit(bool durable) {
  std::error_code error;
  const fs::file_status old = fs::status(destination_, error);
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) {
      throw std::runtime_error(
          fmt::format("cannot write {}: it is not an ordinary file", destination_.string()));
    }
    fs::permissions(temporary_, old.permissions(), error);
  }
  if (durable) flush_to_disk(temporary_);
  fs::rename(temporary_, destination_, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", destination_.string(), error.message()));
  }
  temporary_.clear();
}

void check_destination(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder, ignored)) {
    throw InputError(
        fmt::format("cannot write {}: there is no folder {}", path.string(), folder.string()));
  }
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw InputError(fmt::format("cannot write {}: it is not an ordinary file", path.string()));
  }
}

void refuse_to_replace(const fs::path& input, const fs::path& output) {
  if (std::error_code missing; !fs::equivalent(input, output, missing)) return;
  throw InputError(
      fmt::format("{} is also an input, and what it holds would be lost; choose another name",
                  output.string()));
}

OutputFile::OutputFile(const fs::path& destination)
    : destination_(destination),
      pending_(destination),
      file_(std::fopen(pending_.path().string().c_str(), "wb"), &std::fclose) {
  if (!file_) fail();
}

void OutputFile::reserve(uint64_t bytes) {
  // The free space is checked first, because a reservation that fails fills the disk for a moment.
  std::error_code unknown;
  const fs::space_info space = fs::space(pending_.path(), unknown);
  if (space.capacity > 0 && space.available < bytes) {
    throw std::runtime_error(
        fmt::format("cannot write {}: it needs {} MB, and the disk has {} MB free",
                    destination_.string(), bytes / 1'000'000, space.available / 1'000'000));
  }
#ifdef __linux__
  // Other errors mean that the file system cannot reserve space. A write then finds a full disk.
  if (fallocate(fileno(file_.get()), 0, 0, static_cast<off_t>(bytes)) != 0 && errno == ENOSPC)
    fail();
#endif
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

uint64_t OutputFile::position() { return ftello(file_.get()); }

void OutputFile::seek(uint64_t position) {
  if (fseeko(file_.get(), static_cast<int64_t>(position), SEEK_SET) != 0) fail();
}

void OutputFile::commit(bool durable) {
  // A library may have swallowed the exception of an earlier failure.
  if (std::ferror(file_.get()) != 0 || std::fclose(file_.release()) != 0) fail();
  pending_.commit(durable);
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw std::runtime_error(fmt::format("cannot write {}: {}", destination_.string(), cause));
}

void write_file_atomically(const fs::path& path, std::string_view bytes, bool durable) {
  OutputFile file(path);
  file.write(bytes);
  file.commit(durable);
}

void write_standard_output(std::string_view bytes) {
#ifdef F_SETPIPE_SZ
  // A film's frame passes a pipe of the usual size in hundreds of turns with its reader.
  constexpr int pipe_bytes = 1 << 20;
  if (bytes.size() > pipe_bytes) fcntl(fileno(stdout), F_SETPIPE_SZ, pipe_bytes);
#endif
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace mscope
