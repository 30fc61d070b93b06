// What the command palette finds besides commands. It is listed anew each time, since the user adds
// to it.

#include "app/ui/window/controls.h"
#include "io/options/options.h"
#include "io/places/formula_library.h"
#include "io/places/gallery.h"
#include "io/store/own_looks.h"

namespace mscope {

namespace {

/// Each leads to its control, and hands that the keyboard.
ui::CommandGroup setting_entries(SidePanel& panel, const Navigation& navigation, Notices& notices) {
  ui::CommandGroup group{"Setting"};
  const auto add = [&](const char* tab, const std::string& label, const std::string& help) {
    group.commands.push_back({label, {}, help, [&panel, tab, label] { panel.show(tab, label); }});
  };
  for (const char* label : {"Re", "Im", "Zoom", "Radius", "Rotation", "Iterations", "Stretch"})
    add("Location", label, "Type it as a number");
  for (const char* label : {"Route", "Precision"})
    add("Devices", label, "Of the device that draws");
  add("Colour", "Mapping", find_option(colour_options(), "mapping").help);
  for (const OptionOf<Colouring>& option : colour_options()) {
    if (option.control.label == nullptr) continue;
    add("Colour", option.control.label, option.help);
    if (option.condition.holds(navigation.colouring())) continue;
    std::string needs = option.condition.needs;
    std::erase(needs, '-');
    group.commands.back().run = [&, needs] {
      panel.show("Colour");
      notices.tell(fmt::format("{} acts only with {}.", option.control.label, needs));
    };
  }
  return group;
}

ui::CommandGroup place_entries(Navigation& navigation) {
  ui::CommandGroup group{"Place"};
  for (const Bookmark& bookmark : load_bookmarks(bookmarks_folder()).bookmarks) {
    group.commands.push_back(
        {bookmark.name, {}, "Your bookmark", [&navigation, kept = bookmark.location] {
           navigation.open(kept);
         }});
  }
  for (const NamedLocation& place : gallery()) {
    group.commands.push_back(
        {place.title,
         {},
         fmt::format("{}, at zoom {}", place.name, zoom_text(place.location.view)),
         [&] { navigation.open(place.location); }});
  }
  return group;
}

ui::CommandGroup formula_entries(Navigation& navigation, FormulaShelf& shelf) {
  ui::CommandGroup group{"Formula"};
  for (const Family& family : families()) {
    group.commands.push_back({std::string(family.title), {}, std::string(family.name), [&] {
                                shelf.go_to(Formula::parse(family.name));
                              }});
  }
  for (const LibraryFormula& entry : formula_library())
    group.commands.push_back(
        {entry.title, {}, entry.about, [&] { navigation.open(entry.location()); }});
  return group;
}

}  // namespace

std::vector<ui::CommandGroup> Controls::palette_entries() {
  ui::CommandGroup looks{"Look"};
  std::vector<Look> all_looks = built_in_looks();
  for (const Bookmark& own : load_own_looks().bookmarks)
    all_looks.push_back({own.name, own.location.colouring});
  for (const Look& look : all_looks) {
    looks.commands.push_back(
        {look.name, {}, "A finished colouring", [this, colouring = look.colouring] {
           navigation_.recolour(colouring);
         }});
  }
  ui::CommandGroup palettes{"Palette"};
  for (const Palette* palette : colour_.shelf().all()) {
    if (!colour_.shelf().is_own(*palette)) continue;
    palettes.commands.push_back({palette->name, {}, "Your palette", [this, own = *palette] {
                                   navigation_.set_palette(own);
                                 }});
  }
  ui::CommandGroup devices{"Device"};
  const auto add_device = [&](const std::string& title, const std::string& id) {
    devices.commands.push_back({title, {}, "Draw with this device", [this, id] {
                                  devices_.side_by_side.clear();
                                  devices_.selection.request.device = id;
                                }});
  };
  add_device("Automatic device", "auto");
  for (const DeviceEntry& device : devices_.machine().devices()) {
    if (device.usable) add_device(title_of(device.facts), device.facts.id);
  }
  ui::CommandGroup recent{"Recent"};
  for (const std::filesystem::path file : preferences_.recent_files)
    recent.commands.push_back(
        {file.filename().string(), {}, file.string(), [this, file] { files_.open(file); }});
  return {setting_entries(panel_, navigation_, notices_),
          place_entries(navigation_),
          looks,
          palettes,
          formula_entries(navigation_, formula_.shelf()),
          devices,
          recent};
}

}  // namespace mscope
