#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/table_flags.h"

namespace mscope {

struct LibraryFormula;

/// One of the places that a command was given, with the options applied.
struct GivenPlace {
  std::string name;  ///< Its entry's name, or else its file's without the ending.
  std::string file;
  LoadedLocation loaded;
  std::string refusal;  ///< Why it cannot be opened; empty when it can.
};

/// FILE, --entry, --location, --surprise, the options of the view and its colours, --size and
/// --supersample.
class PictureOptions {
 public:
  /// What an option changes.
  enum class Part { view, limit, palette, colours, size };

  /// The added options point to this object, which must outlive them.
  void add_to(std::vector<Option>& options);

  /// Whether the user named a file, a location, a coordinate or a formula.
  bool names_a_place() const;

  bool gives_a_limit() const { return view_.has("iterations"); }

  bool locks() const { return locks_; }

  /// Throws InputError, ending in `cause`, if an option was given for one of these parts.
  void refuse_options_for(std::initializer_list<Part> parts, std::string_view cause) const;

  /// `base`, overridden by FILE or --location, overridden by the other options. Throws InputError.
  LoadedLocation resolve(const LoadedLocation& base = {}) const;
  /// The same for each of several files or entries. There is always at least one.
  std::vector<GivenPlace> resolve_all(const LoadedLocation& base = {}) const;
  /// `loaded` with the options of the colours, whether or not each can act on it. It is not locked.
  LoadedLocation recoloured(LoadedLocation loaded) const;
  /// The files that the options name, each as often as it is named.
  const std::vector<std::string>& inputs() const { return inputs_; }
  /// The only FILE, unless --entry has chosen from it.
  std::optional<std::string> file_to_list() const;

  /// False for a command that only stores the colours, whatever their effect.
  bool refuses_idle_colours = true;
  bool allows_shader = false;  ///< Whether a shader inside a file goes into the colouring.
  std::optional<Size> size;
  /// A command adds those of its flags that it has a use for, besides --supersample.
  TableFlags<PictureFormat> format_flags{picture_options()};

  /// `base`, overridden by the options.
  PictureFormat format(PictureFormat base) const;

 private:
  void add_view_options(std::vector<Option>& options);
  void add_colour_options(std::vector<Option>& options);
  void add_shader_options(std::vector<Option>& options);
  /// With --start and --parameter.
  Formula adjusted(const Formula& formula) const;
  void apply_options(LoadedLocation& loaded, bool is_named) const;
  /// Only the command's main place decides whether an option has anything to act on.
  void apply_colour_options(LoadedLocation& loaded, bool is_main) const;
  /// Adds a file's places, or sets `palette` if it holds only that.
  void read(const std::string& file, std::vector<GivenPlace>& places,
            std::optional<LoadedLocation>& palette) const;

  std::map<Part, std::string> given_;  ///< One of the options for each part that has any.
  std::vector<std::string> files_;
  std::vector<std::string> inputs_;
  std::string entry_;
  std::optional<GivenPlace> named_;
  std::optional<uint32_t> surprise_seed_;
  TableFlags<View> view_{view_options()};
  const LibraryFormula* library_formula_ = nullptr;
  std::vector<FormulaParameter> parameters_;
  std::optional<std::string> start_;
  bool reflects_ = false;
  std::optional<Colouring> look_;
  std::optional<LoadedLocation> palette_;
  TableFlags<Colouring> colour_{colour_options()};
  bool refits_ = false;
  bool locks_ = false;
  std::optional<UserShader> shader_;
  std::map<std::string, std::vector<double>> uniforms_;
};

/// For a command that cannot ask: adds a note if the place has a shader that will not be run.
void note_unused_shader(LoadedLocation& loaded);

/// Reads "2.5,30". Throws InputError.
Stretch parse_stretch(const std::string& text);

/// Reads "1920x1080". Throws InputError.
Size parse_size(const std::string& text);

}  // namespace mscope
