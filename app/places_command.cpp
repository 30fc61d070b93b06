#include <fmt/format.h>

#include "app/console.h"
#include "app/input_files.h"
#include "app/place_batch.h"
#include "app/ui/widgets/number_text.h"
#include "base/error.h"
#include "io/json.h"
#include "io/places/formula_library.h"
#include "io/places/gallery.h"
#include "io/places/place_finder.h"

namespace mscope {

namespace {

struct PlacesOptions {
  std::vector<std::string> files;
  bool json = false;
};

/// `key` is what --location or --entry takes.
void print_place(const PlacesOptions& options, const std::string& file, const std::string& key,
                 const FileEntry& entry) {
  const View& view = entry.loaded.location.view;
  const bool opens = entry.refusal.empty();
  if (options.json) {
    nlohmann::ordered_json json = place_json({entry.name, file, entry.loaded});
    if (!opens || !entry.has_view) json["view"] = nullptr;
    json[file.empty() ? "location" : "entry"] = key;
    json["refusal"] = opens ? nlohmann::ordered_json() : nlohmann::ordered_json(entry.refusal);
    fmt::print("{}", json_text(json));
    return;
  }
  const std::string about = !opens ? "does not open: " + entry.refusal
                            : !entry.has_view
                                ? "a palette"
                                : fmt::format("{}{}, zoom {}", view.formula.title(),
                                              view.julia ? ", a Julia set" : "", zoom_text(view));
  std::string line = fmt::format("{:{}}  {:36}  {}", key, file.empty() ? 22 : 4, entry.name, about);
  // A file's text must not be able to steer the terminal.
  std::erase_if(line, [](uint8_t letter) { return letter < ' '; });
  fmt::print("{}\n", line);
}

int list_places(const PlacesOptions& options) {
  if (options.files.empty()) {
    const LoadedBookmarks loaded = load_bookmarks(bookmarks_folder());
    print_notes(loaded.problems);
    const auto key = [&](std::string_view prefix, const std::string& name) {
      const bool is_both = find_location(name) != nullptr &&
                           std::ranges::any_of(loaded.bookmarks, [&](const Bookmark& one) {
                             return lower_case(one.name) == lower_case(name);
                           });
      return std::string(is_both ? prefix : "") + name;
    };
    for (const NamedLocation& place : gallery())
      print_place(options, "", key(gallery_prefix, place.name),
                  {place.title, {place.location, true}});
    for (const LibraryFormula& formula : formula_library())
      print_place(options, "", std::string(formula_prefix) + formula.name,
                  {formula.title, {formula.location(), true}});
    for (const Bookmark& bookmark : loaded.bookmarks)
      print_place(options, "", key(bookmark_prefix, bookmark.name),
                  {"Your bookmark", {bookmark.location, true}});
  }
  int status = 0;
  for (const std::string& file : options.files) {
    try {
      const std::vector<FileEntry> entries = entries_of_argument(file);
      if (options.files.size() > 1 && !options.json) fmt::print("{}:\n", file);
      for (size_t i = 0; i < entries.size(); ++i)
        print_place(options, file, std::to_string(i + 1), entries[i]);
    } catch (const InputError& error) {
      fmt::print(stderr, "mandelscope: {}\n", error.what());
      status = 2;
    }
  }
  return status;
}

}  // namespace

Command places_command() {
  const auto options = std::make_shared<PlacesOptions>();
  return {
      .name = "places",
      .summary = "List the gallery, the library of formulas and your bookmarks, or what files hold",
      .examples = "mandelscope places\nmandelscope places collection.par --json",
      .options = {{"FILE", "FILE", "Files of places or palettes, or - for standard input",
                   [options](const std::string& text) { options->files.push_back(text); }, true},
                  switch_option("--json", "Print a line of JSON for each place", options->json)},
      .run = [options] { return list_places(*options); }};
}

}  // namespace mscope
