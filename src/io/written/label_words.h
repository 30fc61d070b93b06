#pragma once

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "io/written/place_labels.h"

// The words that people put around the numbers of a place. Each list is parted by spaces.

namespace mscope {

constexpr std::pair<Label, std::string_view> label_words[]{
    {Label::re, "re real x cx cr cre creal x0 re0 realpart"},
    {Label::im, "im imag imaginary img y cy ci cim cimag y0 im0 imagpart"},
    {Label::centre, "c center centre"},
    {Label::zoom, "zoom mag magn magnification zoomlevel zoomfactor"},
    {Label::radius, "radius rad halfwidth halfheight"},
    {Label::height, "height size diameter h span"},
    {Label::width, "width w"},
    {Label::iterations,
     "iterations iteration iter iters it maxiter maxiters maxit maxiterations maximumiterations "
     "limit n nmax"},
    {Label::rotation, "rotation rotate rot angle"},
    {Label::left, "xmin minx remin"},
    {Label::right, "xmax maxx remax"},
    {Label::bottom, "ymin miny immin"},
    {Label::top, "ymax maxy immax"},
    {Label::julia, "julia"},
    {Label::julia_re, "juliare juliax juliacre juliareal jre jx"},
    {Label::julia_im, "juliaim juliay juliacim juliaimag jim jy"},
    {Label::stretch, "stretch"},
    {Label::power, "power exponent"},
    {Label::r, "r"},
    {Label::i, "i"},
    {Label::unclear, "scale z depth range"}};

/// These may stand between a label and its number, as in "Real part of c is".
constexpr std::string_view filler_words =
    "axis part level factor coordinate value center centre c z of is at for with set constant "
    "limit count the picture image view window";

/// These may stand before a label, and leave its meaning alone.
constexpr std::string_view neutral_words =
    "a an and at with to for is by or my current final target total number view image picture "
    "window center centre location position point coordinates iterations set ship times units "
    "horizontal vertical";

/// Before a label these make it another thing, even in a sentence.
constexpr std::string_view changing_words =
    "log ln inverse half min minimum max maximum seed start initial reference offset pixel delta "
    "mouse cursor previous";

/// Parts of labels that we do not read. The first kind says nothing of the place, and the second
/// may.
constexpr std::string_view harmless_stems =
    "escape bailout period color colour palette gradient light edge shift pattern time date "
    "version file miniter minimumiter";
constexpr std::string_view moving_stems =
    "zoom magn radi scale rotat angle iter power expon width height size diam cent real julia seed "
    "start skew stretch flip spacing aspect degree tilt orient perturb";

/// After a number these make it another one.
constexpr std::string_view unread_units =
    "rad radians turn turns grad pi hundred thousand octaves doublings decades digits bits db px "
    "pixels percent clockwise cw";

inline bool lists(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, " "), word) > 0;
}

inline bool has_stem(std::string_view stems, std::string_view text) {
  return std::ranges::any_of(split(stems, " "), [&](std::string_view stem) {
    return text.find(stem) != std::string_view::npos;
  });
}

inline std::optional<Label> label_of(std::string key) {
  for (const std::string_view affix : {"center", "centre", "location", "view", "pos"}) {
    if (key.size() > affix.size() && key.starts_with(affix)) key.erase(0, affix.size());
    if (key.size() > affix.size() && key.ends_with(affix)) key.resize(key.size() - affix.size());
  }
  for (const auto& [label, words] : label_words) {
    if (lists(words, key)) return label;
  }
  return std::nullopt;
}

}  // namespace mscope
