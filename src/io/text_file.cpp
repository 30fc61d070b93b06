#include "io/text_file.h"

#include <fmt/format.h>

#include <algorithm>

namespace mscope {

std::vector<BracedBlock> braced_blocks(std::string_view text) {
  std::vector<BracedBlock> blocks;
  std::string_view last_line;
  bool inside = false;
  const char* start = nullptr;
  for (const Line& line : lines_of(text)) {
    std::string_view rest = trimmed(line.text.substr(0, line.text.find(';')));
    if (const size_t brace = rest.find('{'); brace != std::string_view::npos) {
      const std::string_view name = brace > 0 ? trimmed(rest.substr(0, brace)) : last_line;
      blocks.push_back({std::string(start_of(name, 100)), line.number});
      rest.remove_prefix(brace + 1);
      start = rest.data();
      inside = true;
    }
    if (!rest.empty()) last_line = rest;
    if (!inside || rest.empty()) continue;
    BracedBlock& block = blocks.back();
    block.closed = rest.find('}') != std::string_view::npos;
    inside = !block.closed;
    rest = rest.substr(0, rest.find('}'));
    if (block.closed) block.text.assign(start, rest.data() + rest.size());
    block.body += rest;
    if (rest.ends_with('\\')) {
      block.body.pop_back();
    } else {
      block.body += '\n';
    }
  }
  return blocks;
}

std::vector<FileEntry> entries_of_blocks(std::span<const BracedBlock> blocks,
                                         bool (*wanted)(const BracedBlock&),
                                         const std::function<FileEntry(const BracedBlock&)>& read) {
  std::vector<FileEntry> entries;
  for (const BracedBlock& block : blocks) {
    if (!wanted(block)) continue;
    try {
      entries.push_back(read(block));
    } catch (const InputError& error) {
      entries.push_back({.refusal = fmt::format("{} (line {})", error.what(), block.line)});
    }
    if (entries.back().name.empty()) entries.back().name = block.name;
  }
  return entries;
}

TextFile::TextFile(std::string_view bytes, std::string_view name, bool from_picture)
    : source(name),
      ending(extension_of(name)),
      in_picture(from_picture),
      text(plain_text(bytes, name)),
      lower(lower_case(text)),
      blocks(braced_blocks(text)) {
  try {
    toml = Fields::from_toml(text, source);
  } catch (const InputError&) {
    toml_error = std::current_exception();
  }
}

bool TextFile::has_line_starting(std::initializer_list<const char*> starts) const {
  return std::ranges::any_of(lines_of(lower), [&](const Line& line) {
    return std::ranges::any_of(starts, [&](const char* one) { return line.text.starts_with(one); });
  });
}

const Fields& TextFile::valid_toml() const {
  if (!toml) std::rethrow_exception(toml_error);
  return *toml;
}

}  // namespace mscope
