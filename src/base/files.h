#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace mscope {

/// Throws InputError when the file cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// A temporary name beside a destination. The destination changes only on commit(), in one step.
/// If this process dies first, a later run removes the file.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  /// Where to write. It ends in the destination's extension.
  const std::filesystem::path& path() const { return temporary_; }

  /// With `durable`, the contents are flushed to the disk before the file is renamed.
  void commit(bool durable = false);

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

/// Throws InputError when no file can be written at `path`, so that a long job fails at once.
void check_destination(const std::filesystem::path& path);

/// Throws InputError when the two are one file, however their paths are spelt.
void refuse_to_replace(const std::filesystem::path& input, const std::filesystem::path& output);

/// A file written under a temporary name, which replaces its destination on commit() and is removed
/// otherwise. Every failure is a std::runtime_error that names the destination and the cause.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& destination);

  /// Claims the space now, which finds a full disk early and makes writing faster.
  void reserve(uint64_t bytes);

  void write(std::string_view bytes);
  template <class T>
  void write(std::span<const T> values) {
    write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  uint64_t position();
  void seek(uint64_t position);

  void commit(bool durable = false);

  /// For a library that writes the file itself, and for when that fails.
  std::FILE* stream() const { return file_.get(); }
  [[noreturn]] void fail() const;

 private:
  std::filesystem::path destination_;
  PendingFile pending_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Throws std::runtime_error, naming the file and the cause.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes,
                           bool durable = false);

/// Throws std::system_error.
void write_standard_output(std::string_view bytes);

}  // namespace mscope
