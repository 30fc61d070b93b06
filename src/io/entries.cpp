// Opening a file or a pasted text, whatever its format.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/files.h"
#include "base/folder.h"
#include "io/formats.h"
#include "io/unread_formats.h"
#include "io/written/written_place.h"

namespace mscope {

namespace {

/// The content counts for more than the name, since files get renamed and pasted.
const Format& format_of(const TextFile& file) {
  const auto is_named = [&](const Format& format) {
    return format.read != nullptr && has_ending(file.source, format.endings);
  };
  const auto recognises = [&](const Format& format) {
    return format.recognise != nullptr && format.recognise(file);
  };
  const std::vector<Format>& all = formats();
  auto found = std::ranges::find_if(
      all, [&](const Format& one) { return is_named(one) && recognises(one); });
  if (found == all.end()) found = std::ranges::find_if(all, recognises);
  if (found == all.end()) found = std::ranges::find_if(all, is_named);
  return found == all.end() ? format_for(Purpose::opening, ".txt") : *found;
}

/// A file that is quoted in a message stands between two lines of ```. The lines outside become
/// blank, so that the others keep their numbers.
TextFile without_fence(TextFile file) {
  std::vector<Line> fences = lines_of(file.text);
  std::erase_if(fences, [](const Line& line) { return !line.text.starts_with("```"); });
  if (fences.size() != 2 || file.toml) return file;
  const size_t start = file.text.find('\n', fences[0].text.data() - file.text.data());
  const size_t end = fences[1].text.data() - file.text.data();
  const std::string inside =
      std::string(fences[0].number - 1, '\n') + file.text.substr(start, end - start);
  if (trimmed(inside).empty()) return file;
  TextFile quoted(inside, file.source, file.in_picture);
  // A place as people write it may go on outside the fence.
  return format_of(quoted).read == read_written_place ? file : quoted;
}

std::optional<std::vector<FileEntry>> entries_in_picture(std::istream& stream,
                                                         std::string_view source) {
  std::string start(8, '\0');
  if (!stream.read(start.data(), std::ssize(start))) return std::nullopt;
  const auto starts = [&](std::string_view signature) { return start.starts_with(signature); };
  for (const Format& format : formats()) {
    if (std::ranges::none_of(format.signatures, starts)) continue;
    stream.seekg(0);
    if (const std::optional<std::string> text = format.text_inside(stream, source))
      return entries_from_text(*text, fmt::format("the text inside {}", source), true);
    throw InputError(fmt::format(
        "{} is a picture with no location in it; editors and web sites remove them", source));
  }
  return std::nullopt;
}

LoadedLocation first_location(std::span<const FileEntry> entries, std::string_view source) {
  FileEntry entry = choose_entry(entries, source);
  if (!entry.has_view) throw InputError(fmt::format("{} holds a palette, and no location", source));
  return std::move(entry.loaded);
}

std::vector<FileEntry> read_entries(std::string_view bytes, std::string_view source,
                                    bool in_picture, const std::filesystem::path& folder) {
  refuse_unread_format(bytes, source);
  TextFile file = without_fence({bytes, source, in_picture});
  file.folder = folder;
  const Format& format = format_of(file);
  std::vector<FileEntry> entries = format.read(file);
  if (entries.empty()) {
    throw InputError(fmt::format("{} is named as {}, but has no entry in it", source, format.name));
  }
  for (FileEntry& entry : entries) {
    try {
      if (entry.refusal.empty()) validate(entry.loaded.location.view);
    } catch (const InputError& error) {
      entry.refusal = error.what();
    }
  }
  if (entries.size() == 1) choose_entry(entries, source);
  return entries;
}

}  // namespace

std::vector<FileEntry> entries_from_text(std::string_view bytes, std::string_view source,
                                         bool in_picture) {
  return read_entries(bytes, source, in_picture, {});
}

std::vector<FileEntry> entries_from_bytes(const std::string& bytes, std::string_view source) {
  std::istringstream stream(bytes);
  if (auto entries = entries_in_picture(stream, source)) return std::move(*entries);
  return entries_from_text(bytes, source);
}

std::vector<FileEntry> load_entries(const std::filesystem::path& path) {
  const std::string source = path.string();
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored)) {
    std::ifstream file(path, std::ios::binary);
    if (auto entries = entries_in_picture(file, source)) return std::move(*entries);
  } else if (std::filesystem::is_other(path, ignored)) {
    throw InputError(fmt::format(
        "cannot read {}: it is a pipe or a device, not a file. A command reads standard input as -",
        source));
  }
  return read_entries(read_file(path, max_text_bytes), source, false,
                      std::filesystem::absolute(path, ignored).lexically_normal().parent_path());
}

FileEntry choose_entry(std::span<const FileEntry> entries, std::string_view source,
                       std::string_view wanted) {
  const auto opens = [](const FileEntry& entry) { return entry.refusal.empty(); };
  auto found = std::ranges::find_if(entries, [&](const FileEntry& entry) {
    return wanted.empty() ? opens(entry) : lower_case(entry.name) == lower_case(wanted);
  });
  if (found == entries.end() && wanted.empty()) {
    found = entries.begin();
  } else if (found == entries.end()) {
    if (wanted.find_first_not_of("0123456789") != std::string_view::npos) {
      throw InputError(
          fmt::format("{} has no entry called {}; `mandelscope places FILE` lists them", source,
                      in_quotes(wanted)));
    }
    const std::string what = fmt::format("{}: the entry's number", source);
    found = entries.begin() + parse_integer(wanted, what, 1, std::ssize(entries)) - 1;
  }
  const bool one_of_many = wanted.empty() && entries.size() > 1;
  if (!opens(*found)) {
    const std::string name = found->name.empty() ? "" : " " + in_quotes(found->name);
    throw InputError(one_of_many
                         ? fmt::format("none of the {} entries of {} opens. The first,{}: {}",
                                       entries.size(), source, name, found->refusal)
                         : fmt::format("{}{}: {}", source, name.empty() ? "" : ", entry" + name,
                                       found->refusal));
  }
  FileEntry entry = *found;
  if (one_of_many) {
    entry.loaded.notes.push_back(
        fmt::format("{} holds {} entries, and this is {}; `mandelscope places FILE` lists them",
                    source, entries.size(), in_quotes(entry.name)));
  }
  return entry;
}

LoadedLocation location_from_text(std::string_view text, std::string_view source) {
  return first_location(entries_from_text(text, source), source);
}

LoadedLocation load_location(const std::filesystem::path& path) {
  return first_location(load_entries(path), path.string());
}

}  // namespace mscope
