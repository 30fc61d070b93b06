#include "io/file_entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/files.h"
#include "io/formats.h"
#include "io/picture_writer.h"
#include "io/readers.h"
#include "io/text.h"
#include "io/text_in_pictures.h"

namespace mscope {

namespace {

bool has_line_starting(const std::string& lower_text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(lines_of(lower_text), [&](const Line& line) {
    return std::ranges::any_of(starts, [&](const char* one) { return line.text.starts_with(one); });
  });
}

std::optional<FileEntry> read_toml(const std::string& text, const std::string& lower,
                                   std::string_view source) {
  // Other text has equals signs too, so a fault is called one of TOML only where TOML was meant.
  const bool named_toml = extension_of(source) == ".toml";
  const bool meant = named_toml || lower.find("mandelscope-location") != std::string::npos ||
                     has_line_starting(lower, {"[view", "[location", "[[formula", "location.",
                                               "bailout.", "transform.", "program"});
  std::optional<Fields> fields;
  try {
    fields = Fields::from_toml(text, source);
  } catch (const InputError&) {
    if (meant) throw;
    return std::nullopt;
  }
  if (is_own_format(*fields)) return FileEntry{.loaded = read_own_format(*fields)};
  if (is_fraktaler(*fields)) return FileEntry{.loaded = read_fraktaler(*fields)};
  if (fields->has("keyframe")) {
    throw InputError(fmt::format(
        "{} is a Fractadyne tour, which scripts a film; its .fdn files and pictures are read",
        source));
  }
  // "real = ..." is also how people write a place, with Im upward, but then with no quotes.
  if (is_rust_fractal(*fields) &&
      (named_toml || text.find('"') != std::string::npos || fields->has("palette"))) {
    FileEntry entry = read_rust_fractal(*fields);
    if (!named_toml && entry.has_view)
      entry.loaded.notes.push_back(
          fmt::format("{} was read as rust-fractal's text, in which Im grows downward", source));
    return entry;
  }
  if (fields->has("approximation_order"))
    throw InputError(fmt::format("{} holds rust-fractal's settings, and no location", source));
  if (named_toml) {
    throw InputError(fmt::format(
        "{} is a TOML file, but holds no location from Mandelscope, Fraktaler 3 or rust-fractal",
        source));
  }
  return std::nullopt;
}

FileEntry read_kalles_entry(const std::string& text, std::string_view source) {
  const Fields fields = kalles_fields(text, source);
  if (!is_kalles_text(text)) throw InputError(fmt::format("{} holds no location", source));
  return {.loaded = read_kalles(fields)};
}

std::vector<FileEntry> read_any_format(const std::string& text, std::string_view source) {
  const std::string ending = extension_of(source);
  const std::string lower = lower_case(text);
  // These come first, since the names and shaders inside them could look like any other format.
  if ((ending == ".toml" && !is_kalles_text(text)) ||
      (has_line_starting(lower, {"format"}) &&
       lower.find("mandelscope-location") != std::string::npos)) {
    if (std::optional<FileEntry> entry = read_toml(text, lower, source)) return {std::move(*entry)};
  }
  const bool in_picture = has_picture_writer(source) || ending == ".exr";
  if (ending == ".kfr" || (in_picture && is_kalles_text(text)))
    return {read_kalles_entry(text, source)};

  if (trimmed(lower).starts_with("gimp gradient")) return {read_gimp_gradient(text, source)};
  if (ending == ".kfp" || (is_palette_file(source) && is_kalles_text(text))) {
    return {
        palette_entry(read_kalles_palette(kalles_fields(text, source), palette_name_of(source)))};
  }
  if (ending == ".map" || ending == ".gpl" || trimmed(lower).starts_with("gimp palette"))
    return {read_colour_list(text, source)};

  const std::vector<BracedBlock> blocks = braced_blocks(text);
  if (is_ultra_fractal_gradients(blocks)) return read_ultra_fractal_gradients(blocks);
  if (is_fractint(blocks)) return read_fractint(blocks);
  if (blocks.empty() && (lower.find("center-mag=") != std::string::npos ||
                         lower.find("corners=") != std::string::npos)) {
    // The inside of a Fractint entry is often quoted without its braces.
    const std::vector<BracedBlock> wrapped = braced_blocks("view {" + text + "\n}");
    if (is_fractint(wrapped)) return read_fractint(wrapped);
  }
  if (ending == ".xpf" || is_xaos(lower)) return {{.loaded = read_xaos(text, source)}};
  if (is_fractadyne(lower)) return {{.loaded = read_fractadyne(text, source)}};
  refuse_by_ending(source);

  // Re, Im and Zoom alone are how people write a place, with Im upward. In Kalles Fraktaler's
  // files it grows downward, so that reading needs the name or one of the program's own keys.
  if (has_line_starting(lower, {"colors:", "iterdiv:", "fractaltype:", "imagpointsup:",
                                "rotateangle:", "colormethod:", "smoothmethod:", "power:",
                                "stretchamount:", "usehybridformula:"})) {
    FileEntry entry = read_kalles_entry(text, source);
    if (entry.loaded.location.view.reflected) {
      entry.loaded.notes.push_back(fmt::format(
          "{} was read as Kalles Fraktaler's text, in which Im grows downward", source));
    }
    return {std::move(entry)};
  }
  if (text.find('=') != std::string::npos) {
    if (std::optional<FileEntry> entry = read_toml(text, lower, source)) return {std::move(*entry)};
  }
  return {{.loaded = read_written_place(text, source)}};
}

std::optional<std::vector<FileEntry>> entries_in_picture(std::istream& stream,
                                                         std::string_view source) {
  const std::optional<std::string> text = embedded_text(stream, source);
  if (!text) return std::nullopt;
  return entries_from_text(*text, fmt::format("the text inside {}", source));
}

}  // namespace

std::vector<FileEntry> entries_from_text(std::string_view bytes, std::string_view source) {
  refuse_by_signature(bytes, source);
  std::vector<FileEntry> entries = read_any_format(plain_text(bytes, source), source);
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
  return entries_from_text(read_file(path, max_text_bytes), source);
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

std::vector<std::string> readable_endings() {
  return {".toml", ".kfr",  ".par", ".xpf", ".fdn", ".txt", ".png", ".jpg", ".jpeg",
          ".tif",  ".tiff", ".exr", ".kfp", ".map", ".gpl", ".ugr", ".ggr"};
}

}  // namespace mscope
