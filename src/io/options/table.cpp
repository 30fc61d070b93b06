// Each row has a member, and then its key, the name of its flag's value, its help, its range and
// its control in the window. The member's initial value is the default.

#include "io/options/row.h"
#include "io/places/formula_library.h"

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
constexpr Condition<Colouring> with_fractint{
    "--mapping fractint", [](const Colouring& c) { return c.mapping == Mapping::fractint; }};

std::string parameters_text(const View& view) {
  std::string text;
  for (const auto& [name, value] : view.formula.parameters())
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

void set_parameters(View& view, std::string_view text, std::string_view what) {
  std::vector<FormulaParameter> parameters;
  for (const std::string_view word : split(text, " \n"))
    parameters.push_back(FormulaParameter::parse(word, what));
  view.formula = view.formula.with_parameters(parameters);
}

}  // namespace

// clang-format off
// A film's flight moves the centre, the radius and the rotation together, so their rows do not.
const OptionTable<View>& view_options() {
  static const OptionTable<View> table{
    required(row(&View::re, {"re", "X", "The centre's real part, with any number of digits"})),
    required(row(&View::im, {"im", "Y", "The centre's imaginary part"})),
    required(row(&View::radius, {"radius", "R", "Half the picture's height, such as 2.5e-100"})),
    row(&View::rotation, {"rotation", "DEG", "Turns the view anticlockwise"}),
    row(&View::reflected, {"reflected"}),
    row(&View::iterations, {"iterations", "N", "The limit, or auto to let it follow the picture",
        {1, max_iterations}}),
    required(row(&View::julia, &Julia::re, {"julia.re", "RE",
        "Draws the Julia set of this constant, such as -0.8,0.156", any_value})),
    required(row(&View::julia, &Julia::im, {"julia.im", "IM", "", any_value})),
    {{"formula", "F", "One step, such as \"z^3 - z + c\"; a name, such as nova or "
        "burning-ship^3; or FILE.frm:NAME. Commas separate a hybrid's phases"},
     [](const View& view) { return view.formula.text(); },
     [](View& view, std::string_view text, std::string_view what) { view.formula = formula_from_text(text, what); }},
    {{"start"}, [](const View& view) { return view.formula.start(); },
     [](View& view, std::string_view text, std::string_view) { view.formula = view.formula.with_start(text); }},
    {{"parameters"}, parameters_text, set_parameters},
    required(row(&View::stretch, &Stretch::factor, {"stretch.factor", "FACTOR",
        "Covers FACTOR times as much of the plane along the direction DEG, and less across it",
        {1 / Stretch::max_factor, Stretch::max_factor, logarithmic}})),
    row(&View::stretch, &Stretch::angle, {"stretch.angle", "DEG", "", any_value}),
  };
  return table;
}

const OptionTable<Colouring>& colour_options() {
  using C = Colouring;
  using K = KallesColouring;
  const auto kalles = [](auto member, const char* key, OptionRange range = {}) {
    return row(&C::kalles, member, {.key = key, .range = range}, with_kalles);
  };
  using F = FractintColouring;
  const auto fractint = []<class Value, class Base>(Value Base::* member, const OptionFacts& facts) {
    return row(&C::fractint, static_cast<Value F::*>(member), facts, with_fractint);
  };
  static const OptionTable<C> table{
    row(&C::mapping, {"mapping", "M", "How counts become colours", {}, {}, mapping_names}),
    row(&C::density, {"density", "D", "How often the palette repeats",
        {1e-6, 1e6, logarithmic}, {"Density", 0.05, 20}}),
    row(&C::offset, {"offset", "T", "Shifts the palette, in turns", turns, {"Offset", 0, 1}}),
    of_light(row(&C::edges, {"edges", "A", "Draws the thinnest filaments as lines", amount,
        {"Edges"}})),
    of_light(row(&C::edge_width, {"edge_width", "W",
        "The edges' width, in 1080ths of the picture's height",
        {1 / C::max_edge_width, C::max_edge_width, logarithmic}, {"Edge width", 0.01, 20}},
        with_edges)),
    of_light(row(&C::edge_colour, {"edge_colour", "RRGGBB", "The edges' colour", any_value,
        {"Edge colour"}}, with_edges)),
    of_light(row(&C::lighting, {"lighting", "A", "Shades the slopes as a relief", amount,
        {"Lighting"}})),
    of_light(row(&C::gloss, {"gloss", "A", "Makes the slopes shine", amount, {"Gloss"}},
        with_analytic_distance)),
    of_light(row(&C::light_angle, {"light_angle", "DEG",
        "Where the light is, anticlockwise from the right",
        turns, {"Light angle", 0, 360, "%.0f°"}}, with_light)),
    of_light(row(&C::distance, {"distance", "D", "Where edges and lighting come from. "
        "Analytic distance finds filaments thinner than a pixel, and neighbouring pixels are "
        "faster",
        {}, {"Distance"}, distance_method_names}, with_relief)),
    row(&C::pattern, {"pattern", "P", "Stripes follow the angles of an orbit's last steps. The "
        "others show where those steps came near a shape", {}, {"Pattern"}, pattern_names}),
    row(&C::stripes, {"stripes", "N", "How many stripes there are in a turn",
        {1, Traces::max_stripes}, {"Stripes", 0, 0, "%.0f", 1}}, with_stripes),
    row(&C::pattern_shift, {"pattern_shift", "T", "Turns of the palette that the pattern moves",
        turns, {"Pattern shift", -1, 1}}, with_pattern),
    row(&C::pattern_contrast, {"pattern_contrast", "A", "How much the pattern lightens or darkens",
        {-1, 1, linear}, {"Pattern contrast"}}, with_pattern),
    row(&C::angle_shift, {"angle_shift", "T", "Turns of the palette for a turn of the escape angle",
        turns, {"Angle shift", -1, 1}}),
    row(&C::tiles, {"tiles", "A", "Divides the bands by the escape angle", amount, {"Tiles"}}),
    row(&C::interior, {"interior", "RRGGBB", "The colour of the set itself", any_value}),
    row(&C::period_tint, {"period_tint", "A", "Colours each part of the set by its period",
        amount, {"Period tint"}}),
    of_light(row(&C::kalles, &K::slope_ratio, {"kalles.slope_ratio", nullptr,
        "Kalles Fraktaler's shading",
        {0, 100, linear}, {"Slope ratio", 0, 0, "%.0f"}}, with_kalles)),
    kalles(&K::slope_power, "kalles.slope_power", {-1e9, 1e9, linear}),
    kalles(&K::slope_angle, "kalles.slope_angle", turns),
    kalles(&K::method, "kalles.method", {0, K::methods - 1}),
    kalles(&K::differences, "kalles.differences", {0, 7}),
    kalles(&K::degree, "kalles.degree", {1, 1000}),
    kalles(&K::divisor, "kalles.divisor", {1e-8, 1e15, logarithmic}),
    kalles(&K::count_shift, "kalles.count_shift", {-100, 100, linear}),
    kalles(&K::flat, "kalles.flat"),
    kalles(&K::smooth, "kalles.smooth"),
    kalles(&K::blend_waves, "kalles.blend_waves"),
    fractint(&F::inside, {"fractint.inside", nullptr, "How Fractint colours the set itself",
        {}, {"Inside"}, inside_names}),
    fractint(&F::outside, {"fractint.outside", nullptr, "How Fractint colours a pixel that escapes",
        {}, {"Outside"}, outside_names}),
    fractint(&F::logmap, {.key = "fractint.logmap", .range = {-INT32_MAX, INT32_MAX}}),
    fractint(&F::logmap_goes_on, {"fractint.logmap_goes_on"}),
    fractint(&F::ranges, {"fractint.ranges"}),
    fractint(&F::maxiter, {.key = "fractint.maxiter", .range = {1, INT32_MAX}}),
    fractint(&F::release, {.key = "fractint.release", .range = {0, INT32_MAX}}),
    fractint(&F::count_shift, {.key = "fractint.count_shift", .range = {-100, 100}}),
    fractint(&F::smooth, {"fractint.smooth"}),
    fractint(&F::bailout, {.key = "fractint.bailout", .range = {0, 1e300}}),
    fractint(&F::proximity, {"fractint.proximity"}),
    fractint(&F::outside_colour, {.key = "fractint.outside_colour", .range = {0, 255}}),
    fractint(&F::fill_colour, {.key = "fractint.fill_colour", .range = {0, 255}}),
    fractint(&F::sectors, {.key = "fractint.sectors", .range = {1, INT32_MAX}}),
    fractint(&F::potential_level, {"fractint.potential_level"}),
    fractint(&F::potential_slope, {"fractint.potential_slope"}),
    fractint(&F::biomorph, {.key = "fractint.biomorph", .range = {-1, INT32_MAX}}),
    fractint(&F::biomorph_width, {"fractint.biomorph_width"}),
    fractint(&F::shows_cycles, {"fractint.shows_cycles"}),
    fractint(&F::cycle_tolerance, {"fractint.cycle_tolerance"}),
    fractint(&F::distest, {.key = "fractint.distest", .range = {-INT32_MAX, INT32_MAX}}),
    fractint(&F::distest_width, {"fractint.distest_width"}),
    fractint(&F::distest_band, {"fractint.distest_band"}),
    fractint(&F::distest_varies_c, {"fractint.distest_varies_c"}),
    required(row(&C::locked_fit, &Fit::low, {.key = "fit.low", .range = {-1e19, 1e19}})),
    required(row(&C::locked_fit, &Fit::spread, {.key = "fit.spread", .range = {1e-9, 1e19}})),
    row(&C::locked_fit, &Fit::least, {.key = "fit.least", .range = {0, 1e19}}),
    row(&C::locked_fit, &Fit::most, {.key = "fit.most", .range = {0, 1e19}}),
  };
  return table;
}

const OptionTable<PictureFormat>& picture_options() {
  using P = PictureFormat;
  static constexpr std::array depths{"8", "16"};
  static const OptionTable<P> table{
    required(row(&P::size, &Size::width, {.key = "width", .range = {1, max_picture_side}})),
    required(row(&P::size, &Size::height, {.key = "height", .range = {1, max_picture_side}})),
    row(&P::supersample, {"supersample", "N", "Averages N x N samples for each pixel", {1, 8}}),
    row(&P::depth, {"depth", "BITS", "The bits a channel of a PNG or a TIFF", {8, 16}, {}, depths}),
    row(&P::dpi, {"dpi", "N", "The dots an inch on paper, or 0 to leave that open", {0, max_dpi}}),
  };
  return table;
}

const OptionTable<Film>& film_options() {
  static const OptionTable<Film> table{
    row(&Film::seconds, {"seconds", "S", "The video's length, or auto to let it follow the depth",
        {0.01, max_film_seconds}}),
    row(&Film::fps, {"fps", "N", "Frames a second, such as 29.97"}),
    row(&Film::cycle, {"cycle", "TURNS", "Turns of the palette that the colours flow through",
        {-max_film_turns, max_film_turns}, {"Cycle", -8, 8, "%.2f", 0.25}}),
    row(&Film::shutter, {"shutter", "DEG", "Motion blur, where 180 is half a frame's time",
        {0, 360}, {"Shutter", 0, 0, "%.0f°", 15}}),
  };
  return table;
}

const OptionTable<FilmStop>& stop_options() {
  static const OptionTable<FilmStop> table{
    row(&FilmStop::seconds, {.key = "seconds", .range = {0, max_film_seconds}}),
    row(&FilmStop::hold, {"hold", "S", "Seconds spent standing still on arriving",
        {0, max_film_seconds}, {"Hold", 0, 10, "%.2f", 0.25}}),
    row(&FilmStop::spin, {"spin", "TURNS", "Turns the view anticlockwise on the way there",
        {-max_film_turns, max_film_turns}, {"Spin", -4, 4, "%.2f", 0.25}}),
    row(&FilmStop::easing, {"easing", "E", "How the way starts and ends",
        {}, {"Easing"}, easing_names}),
    row(&FilmStop::julia_path, {"julia_path", "P", "The curve that a Julia constant follows on the "
        "way there", {}, {}, julia_path_names}),
    row(&FilmStop::julia_laps, {"julia_laps", "N", "Its laps of that curve, anticlockwise",
        {-max_film_turns, max_film_turns}}),
    required(row(&FilmStop::julia_centre, &Julia::re, {"julia_centre.re", "RE",
        "The centre of its circle, in place of 0"})),
    required(row(&FilmStop::julia_centre, &Julia::im, {"julia_centre.im", "IM"})),
  };
  return table;
}
// clang-format on

}  // namespace mscope
