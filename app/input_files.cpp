#include "app/input_files.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr size_t max_piped_bytes = size_t{256} << 20;

std::string read_standard_input() {
  // A worker that is started again after a driver's crash finds the input used up.
  if (std::optional<std::string> earlier = recall("input")) return std::move(*earlier);
  std::string bytes;
  std::array<char, 65536> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    bytes.append(block.data(), count);
    if (bytes.size() > max_piped_bytes) throw InputError("standard input has more than 256 MiB");
  }
  if (std::ferror(stdin) != 0) throw InputError("cannot read standard input");
  remember("input", bytes);
  return bytes;
}

}  // namespace

std::vector<FileEntry> entries_of_argument(const std::string& file) {
  if (file != "-") return load_entries(file);
  static const std::string piped = read_standard_input();
  return entries_from_bytes(piped, source_of_argument(file));
}

std::optional<Formula> formula_in_file(const std::string& text, std::vector<std::string>& inputs) {
  const std::string lower = lower_case(text);
  const size_t ending = lower.ends_with(".frm") ? text.size() - 4 : lower.find(".frm:");
  if (ending == std::string::npos || text.find('{') != std::string::npos) return {};
  const std::string& file = inputs.emplace_back(text.substr(0, ending + 4));
  const std::string name = text.substr(std::min(ending + 5, text.size()));
  const std::vector<FileEntry> entries = load_entries(file);
  if (name.empty() && entries.size() > 1) {
    throw InputError(
        fmt::format("{0} has {1} entries, so write {0}:NAME; `mandelscope places FILE` lists them",
                    file, entries.size()));
  }
  return choose_entry(entries, file, name).loaded.location.view.formula;
}

std::string source_of_argument(const std::string& file) {
  return file == "-" ? "standard input" : file;
}

}  // namespace mscope
