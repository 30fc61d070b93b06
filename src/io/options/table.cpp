// Each row has a member, and then its key, the name of its flag's value, its help, its range and
// its control in the window. The member's initial value is the default.

#include "io/options/row.h"

namespace mscope {

namespace {

constexpr Interpolation linear = Interpolation::linear;
constexpr Interpolation logarithmic = Interpolation::logarithmic;
constexpr OptionRange amount{0, 1, linear};
constexpr OptionRange turns{-1e6, 1e6, linear};
constexpr OptionRange any_value{.interpolation = linear};

constexpr Condition<Colouring> with_edges{"--edges",
                                          [](const Colouring& c) { return c.edges > 0; }};
constexpr Condition<Colouring> with_light{
    "--lighting or --gloss", [](const Colouring& c) { return c.lighting > 0 || c.gloss > 0; }};
constexpr Condition<Colouring> with_analytic_distance{
    "--distance analytic",
    [](const Colouring& c) { return c.distance == DistanceMethod::analytic; }};
constexpr Condition<Colouring> with_relief{
    "--edges, --lighting or --gloss", [](const Colouring& c) {
      return c.edges > 0 || c.lighting > 0 || c.gloss > 0 || c.mapping == Mapping::kalles;
    }};
constexpr Condition<Colouring> with_pattern{
    "--pattern", [](const Colouring& c) { return c.pattern != Pattern::none; }};
constexpr Condition<Colouring> with_stripes{
    "--pattern stripes", [](const Colouring& c) { return c.pattern == Pattern::stripes; }};
constexpr Condition<Colouring> with_kalles{
    "--mapping kalles", [](const Colouring& c) { return c.mapping == Mapping::kalles; }};

}  // namespace

// A film's flight moves the centre, the radius and the rotation together, so their rows do not.
const OptionTable<View>& view_options() {
  static const OptionTable<View> table{
      row(&View::re, {.key = "re",
                      .value_name = "X",
                      .help = "The centre's real part, with any number of digits",
                      .required = true}),
      row(&View::im, {.key = "im",
                      .value_name = "Y",
                      .help = "The centre's imaginary part",
                      .required = true}),
      row(&View::radius, {.key = "radius",
                          .value_name = "R",
                          .help = "Half the picture's height, such as 2.5e-100",
                          .required = true}),
      row(&View::rotation, {"rotation", "DEG", "Turns the view anticlockwise"}),
      row(&View::reflected, {"reflected"}),
      row(&View::iterations, {"iterations",
                              "N",
                              "The iteration limit, or auto to let it follow the picture",
                              {1, max_iterations}}),
      row(&View::julia, &Julia::re,
          {.key = "julia.re",
           .value_name = "RE",
           .help = "Draws the Julia set of this constant, such as -0.8,0.156",
           .range = any_value,
           .required = true}),
      row(&View::julia, &Julia::im,
          {.key = "julia.im", .value_name = "IM", .range = any_value, .required = true}),
      row(&View::formula,
          {"formula", "F",
           "A name with an optional power, such as burning-ship^3, or operations, such as \"absx "
           "sqr add\". Commas separate a hybrid's phases. A wrong name lists them"}),
      row(&View::stretch, &Stretch::factor,
          {.key = "stretch.factor",
           .value_name = "FACTOR",
           .help = "Covers FACTOR times as much of the plane along the direction DEG, and that "
                   "much less across it",
           .range = {1 / Stretch::max_factor, Stretch::max_factor, logarithmic},
           .required = true}),
      row(&View::stretch, &Stretch::angle, {"stretch.angle", "DEG", "", any_value})};
  return table;
}

const OptionTable<Colouring>& colour_options() {
  using C = Colouring;
  using K = KallesColouring;
  const auto kalles = [](auto member, const std::string& key, OptionRange range = {}) {
    return row(&C::kalles, member, {.key = "kalles." + key, .range = range}, with_kalles);
  };
  const auto fit = [](auto member, const std::string& key, OptionRange range, bool required) {
    return row(&C::locked_fit, member, {.key = "fit." + key, .range = range, .required = required});
  };
  static const OptionTable<C> table{
      row(&C::mapping, {.key = "mapping",
                        .value_name = "M",
                        .help = "How counts become colours",
                        .words = mapping_names}),
      row(&C::density, {"density",
                        "D",
                        "How often the palette repeats",
                        {1e-6, 1e6, logarithmic},
                        {"Density", 0.05, 20}}),
      row(&C::offset, {"offset", "T", "Shifts the palette, in turns", turns, {"Offset", 0, 1}}),
      row(&C::edges,
          {"edges", "A", "Draws the set's thinnest filaments as lines", amount, {"Edges"}}),
      row(&C::edge_width,
          {"edge_width",
           "W",
           "The edges' width, in 1080ths of the picture's height",
           {1 / C::max_edge_width, C::max_edge_width, logarithmic},
           {"Edge width", 0.01, 20}},
          with_edges),
      row(&C::edge_colour, {"edge_colour", "RRGGBB", "The edges' colour", any_value, {"Edge tint"}},
          with_edges),
      row(&C::lighting, {"lighting", "A", "Shades the slopes as a relief", amount, {"Lighting"}}),
      row(&C::gloss, {"gloss", "A", "Makes the slopes shine", amount, {"Gloss"}},
          with_analytic_distance),
      row(&C::light_angle,
          {"light_angle",
           "DEG",
           "Where the light is, anticlockwise from the right",
           turns,
           {"Light from", 0, 360, "%.0f°"}},
          with_light),
      row(&C::distance,
          {"distance",
           "D",
           "Where edges and lighting come from. Analytic distance finds filaments thinner than a "
           "pixel, and neighbouring pixels are faster",
           {},
           {"Distance"},
           distance_method_names},
          with_relief),
      row(&C::pattern, {"pattern",
                        "P",
                        "Stripes follow the angles of an orbit's last steps. The others are traps, "
                        "which show where those steps came near a shape",
                        {},
                        {"Pattern"},
                        pattern_names}),
      row(&C::stripes,
          {"stripes",
           "N",
           "How many stripes there are in a turn",
           {1, Traces::max_stripes},
           {"Stripes", 0, 0, "%.0f", 1}},
          with_stripes),
      row(&C::pattern_shift,
          {"pattern_shift",
           "T",
           "How far the pattern moves along the palette, in turns",
           turns,
           {"Shift", -1, 1}},
          with_pattern),
      row(&C::pattern_contrast,
          {"pattern_contrast",
           "A",
           "How much the pattern lightens or darkens",
           {-1, 1, linear},
           {"Contrast"}},
          with_pattern),
      row(&C::angle_shift, {"angle_shift",
                            "T",
                            "Turns of the palette for one turn of the escape angle",
                            turns,
                            {"Angle", -1, 1}}),
      row(&C::tiles,
          {"tiles", "A", "Divides the bands into tiles by the escape angle", amount, {"Tiles"}}),
      row(&C::interior, {"interior", "RRGGBB", "The colour of the set itself", any_value}),
      row(&C::period_tint,
          {"period_tint", "A", "Colours each part of the set by its period", amount, {"Periods"}}),
      row(&C::kalles, &K::slope_ratio,
          {"kalles.slope_ratio",
           nullptr,
           "Kalles Fraktaler's own shading",
           {0, 100, linear},
           {"Slopes", 0, 0, "%.0f"}},
          with_kalles),
      kalles(&K::slope_power, "slope_power", {-1e9, 1e9, linear}),
      kalles(&K::slope_angle, "slope_angle", turns),
      kalles(&K::method, "method", {0, K::methods - 1}),
      kalles(&K::differences, "differences", {0, 7}),
      kalles(&K::degree, "degree", {1, 1000}),
      kalles(&K::divisor, "divisor", {1e-8, 1e15, logarithmic}),
      kalles(&K::count_shift, "count_shift", {-100, 100, linear}),
      kalles(&K::flat, "flat"),
      kalles(&K::smooth, "smooth"),
      kalles(&K::blend_waves, "blend_waves"),
      fit(&Fit::low, "low", {-1e19, 1e19}, true),
      fit(&Fit::spread, "spread", {1e-9, 1e19}, true),
      fit(&Fit::least, "least", {0, 1e19}, false),
      fit(&Fit::most, "most", {0, 1e19}, false)};
  return table;
}

const OptionTable<PictureFormat>& picture_options() {
  using P = PictureFormat;
  static constexpr std::array depths{"8", "16"};
  static const OptionTable<P> table{
      row(&P::size, &Size::width,
          {.key = "width", .range = {1, max_picture_side}, .required = true}),
      row(&P::size, &Size::height,
          {.key = "height", .range = {1, max_picture_side}, .required = true}),
      row(&P::supersample, {"supersample", "N", "Averages N x N samples for each pixel", {1, 8}}),
      row(&P::depth,
          {"depth", "BITS", "The bits a channel of a .png or a .tif", {8, 16}, {}, depths}),
      row(&P::dpi, {"dpi",
                    "N",
                    "The dots an inch at which the picture prints, or 0 for no size on paper",
                    {0, max_dpi}})};
  return table;
}

const OptionTable<Film>& film_options() {
  static const OptionTable<Film> table{
      row(&Film::seconds, {"seconds",
                           "S",
                           "The video's length, or auto to let it follow the depth",
                           {0.01, max_film_seconds}}),
      row(&Film::fps, {"fps", "N", "Frames a second, such as 29.97"}),
      row(&Film::cycle, {"cycle",
                         "TURNS",
                         "Lets the colours flow through this many turns of the palette",
                         {-max_film_turns, max_film_turns},
                         {"Colour flow", -8, 8, "%.2f", 0.25}})};
  return table;
}

const OptionTable<FilmStop>& stop_options() {
  static const OptionTable<FilmStop> table{
      row(&FilmStop::seconds, {.key = "seconds", .range = {0, max_film_seconds}}),
      row(&FilmStop::hold, {"hold",
                            "S",
                            "Seconds spent standing still on arriving",
                            {0, max_film_seconds},
                            {"Hold", 0, 10, "%.2f", 0.25}}),
      row(&FilmStop::spin, {"spin",
                            "TURNS",
                            "Turns the view anticlockwise on the way there",
                            {-max_film_turns, max_film_turns},
                            {"Spin", -4, 4, "%.2f", 0.25}}),
      row(&FilmStop::easing,
          {"easing", "E", "How the way starts and ends", {}, {"Easing"}, easing_names})};
  return table;
}

}  // namespace mscope
