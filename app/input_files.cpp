#include "app/input_files.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "base/error.h"
#include "base/files.h"
#include "io/text_file.h"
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

std::string formula_of_argument(const std::string& text, std::vector<std::string>& inputs) {
  const size_t ending = lower_case(text).rfind(".frm");
  if (ending == std::string::npos || text.find('{') != std::string::npos) return text;
  const std::string file = inputs.emplace_back(text.substr(0, ending + 4));
  const std::string name = lower_case(text.substr(std::min(ending + 5, text.size())));
  const std::vector<BracedBlock> blocks =
      braced_blocks(plain_text(read_file(file, max_text_bytes), file));
  for (const BracedBlock& block : blocks) {
    if (name.empty() ? blocks.size() == 1
                     : lower_case(trimmed(block.name.substr(0, block.name.find('(')))) == name)
      return block.name + " {\n" + block.body + "}";
  }
  throw InputError(fmt::format("{} has {} entries, and none is called {}", file, blocks.size(),
                               in_quotes(name)));
}

std::string source_of_argument(const std::string& file) {
  return file == "-" ? "standard input" : file;
}

}  // namespace mscope
