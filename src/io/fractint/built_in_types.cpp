#include "io/fractint/built_in_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mscope {

namespace {

using enum BuiltInType::Start;

// A type's statements may have these marks:
//   {test}       whether z is within the bailout, as bailoutest= measures it
//   {bailout}    the bailout itself
//   {tame}       whether fn1(z) is safe to take
//   {p1}, {p2}   the whole part of that parameter, as the type limits it
//   {power}      p2, as a whole number if it is one
//   {phoenix}    the terms in z of a Phoenix formula of some degree
//   {pixel}      the side of a pixel
//   {rounds}     a Lyapunov fractal's steps, one for each letter of its sequence
//   {skipped}, {counted}, {spread}   its numbers of rounds, and how its exponent becomes a colour

constexpr const char* quadratic = "z = z*z + c, {test}";
constexpr const char* quartic = "z = z*z\n  if ({test})\n    z = z*z + c\n  endif\n  {test}";
constexpr const char* any_power = "z = z^{power} + c, {test}";
constexpr const char* self_power = "z = z^{p2} + z^z + c, {test}";
constexpr const char* logistic = "z = c*z*(1 - z), {test}";
constexpr const char* times_function = "go = {tame}\n  if (go)\n    z = c*fn1(z)\n  endif\n  go";
constexpr const char* plus_square = "z = fn1(z) + z*z + c, {test}";
constexpr const char* plus_exponential = "z = fn1(z) + exp(z) + c, {test}";
constexpr const char* either_plus =
    "if (|z| < p2)\n    z = fn1(z) + c\n  else\n    z = fn2(z) + c\n  endif\n  {test}";
constexpr const char* either_times =
    "if (|z| < p2)\n    z = c*fn1(z)\n  else\n    z = c*fn2(z)\n  endif\n  {test}";
constexpr const char* barnsley_1 = "z = (z + 1 - 2*(z >= 0))*c, {test}";
constexpr const char* barnsley_2 = "z = (z + 1 - 2*(imag(z*c) >= 0))*c, {test}";
constexpr const char* barnsley_3 = "z = z*z - 1 + (z <= 0)*real(z)*c, {test}";
constexpr const char* man_o_war = "next = z*z + last + c, last = z, z = next, {test}";
constexpr const char* scaled_square = "z = k*z*z + c, {test}";
constexpr const char* magnet_1 =
    "z = sqr((z*z + c - 1)/(2*z + c - 2))\n  {test} && |z - 1| >= 1/32768";
constexpr const char* magnet_2 =
    "z = sqr((z*(z*z + 3*(c - 1)) + k)/(3*z*(z + c - 2) + k + 1))\n  {test} && |z - 1| >= 1/32768";
constexpr const char* magnet_2_setup = "k = (c - 1)*(c - 2)";
constexpr const char* phoenix = "next = {phoenix} + r*last, last = z, z = next, {test}";
constexpr const char* real_phoenix_setup = "q = real(c), r = imag(c), last = 0";
constexpr const char* complex_phoenix_setup = "q = c, r = p2, last = 0";
// The other two parts of a quaternion or a hypercomplex number are in w.
constexpr const char* quaternion =
    "go = |z| + |w| <= {bailout}\n  if (go)\n"
    "    next = z*z - |w| + c, w = 2*real(z)*w + p2, z = next\n  endif\n  go";
constexpr const char* hypercomplex =
    "a = fn1(z + (0,1)*w), b = fn1(z - (0,1)*w)\n"
    "  z = (a + b)/2 + c, w = (a - b)*(0,-0.5) + p2, |z| + |w| <= {bailout}";

constexpr const char* mandel_view = "-2.5/1.5/-1.5/1.5";
constexpr const char* square_view = "-2/2/-1.5/1.5";
constexpr const char* wide_view = "-4/4/-3/3";
constexpr const char* wider_view = "-8/8/-6/6";

// clang-format off
constexpr BuiltInType built_in_types[]{
  {"mandel", critical, quadratic, mandel_view},
  {"julia", julia, quadratic, square_view, "0.3/0.6"},
  {"mandel4", critical, quartic},
  {"julia4", julia, quartic, square_view, "0.6/0.55"},
  {"manzpower", mandelbrot, any_power, mandel_view, "0/0/2/0"},
  {"julzpower", julia, any_power, square_view, "0.3/0.6/2/0"},
  {"manzzpwr", mandelbrot, self_power, mandel_view, "0/0/2"},
  {"julzzpwr", julia, self_power, square_view, "-0.3/0.3/2"},
  {.name = "burning-ship", .start = mandelbrot, .loop = "z = conj(abs(z)^{p2}) + c, {test}",
   .corners = "-2.5/1.5/-1.2/1.8", .params = "0/0/2"},
  {.name = "mandellambda", .start = critical, .loop = logistic, .corners = "-3/5/-3/3",
   .first_z = "0.5"},
  {"lambda", julia, logistic, "-1.5/2.5/-1.5/1.5", "0.85/0.6"},
  {.name = "mandelfn", .start = mandelbrot, .loop = times_function, .corners = wider_view,
   .bailout = 64, .symmetry = "xyaxis_noparm", .unless = "exp log", .has_own_test = true},
  {.name = "lambdafn", .start = julia, .loop = times_function, .corners = wide_view,
   .params = "1/0.4", .bailout = 64, .symmetry = "origin", .unless = "exp log", .has_own_test = true},
  {"manfn+zsqrd", critical, plus_square, mandel_view, "0/0", 4, "xaxis_noimag", "log flip"},
  {"julfn+zsqrd", julia, plus_square, square_view, "-0.5/0.5", 4, "xaxis_noimag", "log flip"},
  {"manfn+exp", mandelbrot, plus_exponential, wider_view, "0/0", 4, "xaxis_noimag", "log flip"},
  {"julfn+exp", julia, plus_exponential, wide_view, "0/0", 4, "xaxis_noimag", "log flip"},
  {"mandel(fn||fn)", mandelbrot, either_plus, wide_view, "0/0/0.5", 64, "xaxis_noparm", "flip"},
  {"julia(fn||fn)", julia, either_plus, wide_view, "0/0/8", 64, "xaxis_noimag", "flip"},
  {"manlam(fn||fn)", mandelbrot, either_times, wide_view, "0/0/10", 64, "xaxis_noparm", "sqr log"},
  {"lambda(fn||fn)", julia, either_times, wide_view, "1/0.1/1", 64, "origin", "exp log"},
  {"sqr(fn)", own, "z = sqr(fn1(z)), {test}", wide_view, "0", 64, "xaxis"},
  {"sqr(1/fn)", own, "z = sqr(1/fn1(z)), {test}", wide_view, "0", 64},
  {"fn(z*z)", own, "z = fn1(z*z), {test}", wide_view, "0", 4, "xyaxis"},
  {"fn*fn", own, "z = fn1(z)*fn2(z), {test}", wide_view, "0", 64, "xaxis", "log"},
  {"fn+fn", own, "z = p1*fn1(z) + p2*fn2(z), {test}", wide_view, "1/0/1/0", 64, "xaxis_noimag",
   "flip"},
  {"fn*z+z", own, "z = z*p1*fn1(z) + p2*z, {test}", wide_view, "1/0/1/0", 64, "xaxis_noimag",
   "log flip"},
  {.name = "fn(z)+fn(pix)", .start = mandelbrot, .loop = "z = fn1(z) + k, {test}",
   .corners = "-3.6/3.6/-2.7/2.7", .params = "0/0/1/0", .bailout = 64, .setup = "k = p2*fn2(c)"},
  {"barnsleym1", mandelbrot, barnsley_1},
  {"barnsleyj1", julia, barnsley_1, square_view, "0.6/1.1"},
  {"barnsleym2", mandelbrot, barnsley_2},
  {"barnsleyj2", julia, barnsley_2, square_view, "0.6/1.1"},
  {"barnsleym3", mandelbrot, barnsley_3},
  {"barnsleyj3", julia, barnsley_3, square_view, "0.1/0.36"},
  {.name = "manowar", .start = critical, .loop = man_o_war, .corners = mandel_view,
   .setup = "last = c"},
  {.name = "manowarj", .start = julia, .loop = man_o_war, .corners = mandel_view,
   .setup = "last = z"},
  {"spider", critical, "z = z*z + c, c = c/2 + z, {test}", mandel_view},
  {"tetrate", mandelbrot, "z = c^z, {test}"},
  {.name = "marksmandel", .start = mandelbrot, .loop = scaled_square, .params = "0/0/1",
   .setup = "k = z^({p2} - 1)"},
  {.name = "marksjulia", .start = julia, .loop = scaled_square, .params = "0.1/0.9/1",
   .setup = "k = c^({p2} - 1)"},
  {.name = "cmplxmarksmand", .start = mandelbrot, .loop = scaled_square, .params = "0/0/1/0",
   .setup = "k = c^(p2 - 1)"},
  {.name = "cmplxmarksjul", .start = julia, .loop = scaled_square, .params = "0.3/0.6/1/0",
   .setup = "k = c^(p2 - 1)"},
  {"marksmandelpwr", critical, "z = k*fn1(z) + c, {test}", mandel_view, "0/0", 4, "xaxis_noparm",
   "flip", "k = z^(z - 1)"},
  {"tim's_error", critical,
   "w = fn1(z), x = real(w*k)\n  z = x + flip(x*imag(k) - imag(w)*real(k)) + c, {test}",
   "-2.9/4.3/-2.7/2.7", "0/0", 4, "xaxis_noparm", "flip", "k = z^(z - 1)"},
  {.name = "magnet1m", .start = critical, .loop = magnet_1, .corners = wide_view, .bailout = 100,
   .first_z = "0"},
  {"magnet1j", julia, magnet_1, wider_view, "0/0", 100},
  {.name = "magnet2m", .start = critical, .loop = magnet_2, .corners = "-1.5/3.7/-1.95/1.95",
   .bailout = 100, .setup = magnet_2_setup, .first_z = "0"},
  {.name = "magnet2j", .start = julia, .loop = magnet_2, .corners = wider_view, .bailout = 100,
   .setup = magnet_2_setup},
  {.name = "mandphoenix", .start = mandelbrot, .loop = phoenix, .corners = mandel_view,
   .setup = real_phoenix_setup},
  {.name = "phoenix", .start = julia, .loop = phoenix, .params = "0.56667/-0.5",
   .setup = real_phoenix_setup},
  {.name = "mandphoenixclx", .start = mandelbrot, .loop = phoenix, .corners = mandel_view,
   .params = "0/0/0.5/0", .setup = complex_phoenix_setup},
  {.name = "phoenixcplx", .start = julia, .loop = phoenix, .params = "0.2/0/0.3/0",
   .setup = complex_phoenix_setup},
  {.name = "popcornjul", .start = own,
   .loop = "x = real(z), y = imag(z)\n"
           "  z = z - p1*fn1(y + fn2(p2*y)) - flip(p1*fn3(x + fn4(p2*x))), |z| < {bailout}",
   .corners = "-3/3/-2.25/2.25", .params = "0.05/0/3/0"},
  {"sierpinski", own,
   "if (imag(z) > 0.5)\n    z = 2*z - (0,1)\n  else\n    z = 2*z - (z > 0.5)\n  endif\n  {test}",
   "-1.333333/2.133333/-0.9/1.7", "0", 127},
  {.name = "unity", .start = own,
   .loop = "size = |z|, go = size <= 2 && abs(size - 1) >= {pixel}\n  if (go)\n"
           "    y = (2 - size)*real(z), z = (2 - size)*y + flip(y)\n  endif\n  go",
   .has_own_test = true},
  // The point is u, since Fractint colours by a value on the way to the next one.
  {.name = "newton", .start = own,
   .loop = "t = u^({p1} - 1), z = t*u, go = |z - 1| >= 0.3*pi/{p1}\n  if (go)\n"
           "    z = (({p1} - 1)*z + 1)/{p1}, u = z/t\n  endif\n  go",
   .params = "3", .setup = "u = z", .has_own_test = true},
  {.name = "newtbasin", .start = own,
   .loop = "t = z^({p1} - 1), odd = 1 - odd, go = |t*z - 1| >= 0.3*pi/{p1}\n  if (go)\n"
           "    z = (({p1} - 1)*t*z + 1)/({p1}*t)\n  else\n"
           "    root = round(imag(log(z))*{p1}/(2*pi)), root = root + {p1}*(root < 0)\n"
           "    z = 1 + root + (imag(p1) != 0)*8*(odd - floor(root/8))\n  endif\n  go",
   .params = "3/0", .has_own_test = true, .numbers_itself = true},
  {.name = "complexnewton", .start = own,
   .loop = "t = z^(p1 - 1), z = t*z, go = |z - p2| >= 0.001\n  if (go)\n"
           "    z = (z*(p1 - 1) + p2)/(t*p1)\n  endif\n  go",
   .params = "3/0/1/0", .has_own_test = true},
  {.name = "complexbasin", .start = own,
   .loop = "t = z^(p1 - 1), go = |t*z - p2| >= 0.001\n  if (go)\n"
           "    z = (t*z*(p1 - 1) + p2)/(t*p1)\n  else\n"
           "    z = real(z) + flip(imag(z)*(abs(imag(z)) >= 0.01))\n"
           "    z = round(imag(log(z)*p1)/(2*pi)) + 2, z = z + 128*(z < 0)\n  endif\n  go",
   .params = "3/0/1/0", .has_own_test = true, .numbers_itself = true},
  {.name = "halley", .start = own,
   .loop = "t = z^({p1} - 1), f = z*(t*z - 1), slope = ({p1} + 1)*t*z - 1, size = |z|\n"
           "  z = z - k*f/(slope - {p1}*({p1} + 1)*t*f/(2*slope)), abs(|z| - size) >= p2",
   .params = "6/1/0.0001/0", .setup = "k = imag(p1) + flip(imag(p2))", .has_own_test = true},
  {.name = "quat", .start = own, .loop = quaternion, .bailout = 64,
   .setup = "c = z, z = 0, w = 0"},
  {.name = "quatjul", .start = julia, .loop = quaternion, .params = "-0.745/0/0.113/0.05",
   .bailout = 64, .setup = "w = p3"},
  {.name = "hypercomplex", .start = own, .loop = hypercomplex, .bailout = 64,
   .setup = "c = z, z = 0, w = 0"},
  {.name = "hypercomplexj", .start = julia, .loop = hypercomplex, .params = "-0.745/0/0.113/0.05",
   .bailout = 64, .setup = "w = p3"},
  {"volterra-lotka", own,
   "a = conj(z) - (1,-1)*real(z)*imag(z), w = z + imag(p1)*a\n"
   "  z = z + real(p1)/2*(a + conj(w) - (1,-1)*real(w)*imag(w)), {test}",
   "0/6/0/4.5", "0.739/0.739", 256},
  {.name = "dividebrot5", .start = own,
   .loop = "z = z*z/(z^(2 - {p1}) + imag(p1) + 1e-20) + c, {test}", .corners = mandel_view,
   .params = "2/0", .bailout = 16, .setup = "c = z, z = 0"},
  {.name = "circle", .start = own,
   .loop = "z = trunc(real(p1)*|z|), z = z - 256*floor(z/256), z = z + (z == 0), 0",
   .params = "200000", .has_own_test = true, .numbers_itself = true},
  // An orbit that overflows, or whose exponent is above 0, never ends and so counts as inside.
  {.name = "lyapunov", .start = own,
   .loop = "gain = 1\n{rounds}  n = n + 1\n"
           "  if (n > {skipped})\n    sum = sum + real(log(gain))\n  endif\n"
           "  go = n < {skipped} + {counted} || (sum <= 0) == 0 || (|x| < 1e10) == 0\n"
           "  if (go == 0)\n    sum = sum/(letters*{counted}), z = 1 + 255*({spread})\n"
           "    z = z + (z > 255)*(255 - z)\n  endif\n  go",
   .corners = wider_view, .params = "0/0.5/0",
   .setup = "a = imag(z), b = real(z), x = imag(p1), x = x + (x == 0 || x == 1)*(0.37 - x)",
   .has_own_test = true, .numbers_itself = true},
};
// clang-format on

bool is_called(const BuiltInType* type, std::string_view name) {
  return type != nullptr && type->name == name;
}

bool starts_early(const BuiltInType* type, const ParWords& words) {
  return type != nullptr && type->start == critical && words.word("inside").starts_with("bof6") &&
         !words.uses("nobof");
}

std::string start_of(const BuiltInType& type, const ParWords& words) {
  if (type.start == own) return "z = pixel";
  if (type.start == julia) return "z = pixel, c = p1";
  if (starts_early(&type, words)) return "c = pixel, z = p1";
  std::string first = type.first_z;
  if (words.word("initorbit") == "pixel") {
    first = "c";
  } else if (words.has("initorbit")) {
    first = literal_of({words.number("initorbit", 0), words.number("initorbit", 1)});
  }
  return fmt::format("c = pixel, z = {} + p1", first);
}

std::string bailout_test(const ParWords& words, double bailout) {
  constexpr std::array names{"mod", "real", "imag", "or", "and", "manh", "manr"};
  constexpr std::array tests{"|z| < {0}",
                             "(|real(z)| < {0})",
                             "(|imag(z)| < {0})",
                             "(|real(z)| < {0} && |imag(z)| < {0})",
                             "(|real(z)| < {0} || |imag(z)| < {0})",
                             "(|abs(real(z)) + abs(imag(z))| < {0})",
                             "(|real(z) + imag(z)| < {0})"};
  const std::string name = words.has("bailoutest") ? words.word("bailoutest") : "mod";
  return fmt::format(fmt::runtime(tests[index_among(names, name, "its bailoutest=")]), bailout);
}

/// Sines grow along one axis, and their hyperbolic forms along the other.
std::string tame_test(const BuiltInType& type, const ParWords& words, double bailout) {
  const std::string function = words.word("function");
  std::string across = fmt::format("|real(z)| < {}", bailout);
  std::string along = fmt::format("|imag(z)| < {}", bailout);
  if (function == "sin" || function == "cosxx" || (function == "cos" && type.start == julia))
    return along;
  if (function == "sinh" || function == "cosh") return across;
  if (function != "exp") return across + " && " + along;
  return fmt::format("{} && (z < {} || cos(imag(z)) < 0)",
                     words.release() > 2002 ? "abs(z) < 8 && abs(imag(z)) < 1000"
                                            : "abs(z) < 640 && abs(imag(z)) < 1e8",
                     bailout);
}

std::string whole_text(double value) {
  const double whole = std::trunc(std::clamp(value, -1e9, 1e9)) + 0.0;
  return fmt::format(fmt::runtime(whole < 0 ? "({:.0f})" : "{:.0f}"), whole);
}

std::string phoenix_terms(const BuiltInType& type, const ParWords& words) {
  const size_t index = std::string_view(type.setup) == real_phoenix_setup ? 2 : 4;
  const double degree = std::trunc(words.number("params", index));
  if (degree >= 2) return fmt::format("z^{}*(z + q)", whole_text(degree - 1));
  if (degree <= -3) return fmt::format("z^{}*(z*z + q)", whole_text(-degree - 2));
  return "z*z + q";
}

/// The sequence is a, then the binary digits of the first parameter with a for 1, and then b.
std::string lyapunov_rounds(const ParWords& words) {
  const bool is_old = words.release() < 1732;
  const auto number = static_cast<int64_t>(std::clamp(words.number("params", 0), -4e9, 4e9));
  const auto digits = static_cast<uint32_t>(is_old ? number & 0xffff : number);
  std::string letters = "a";
  for (int bit = std::bit_width(digits); bit-- > 0;)
    letters += (digits >> bit & 1) != 0 ? 'a' : 'b';
  letters += 'b';
  std::string rounds = fmt::format("  letters = {}\n", letters.size());
  for (const char letter : letters) {
    rounds += fmt::format("  x = {0}*x*(1 - x), gain = gain*{0}*(1 - 2*x)\n",
                          (letter == 'a') != is_old ? 'a' : 'b');
  }
  return rounds;
}

int counted_rounds(const ParWords& words) {
  return std::max(words.whole("maxiter", 0, "150") / 2, 1);
}

int skipped_rounds(const ParWords& words) {
  return words.whole("params", 2) > 0 ? words.whole("params", 2) : counted_rounds(words);
}

std::string text_of_mark(std::string_view mark, const BuiltInType& type, const ParWords& words,
                         const ParFrame& frame) {
  const double bailout = bailout_of(&type, words);
  const std::string_view name = type.name;
  if (mark == "test") return bailout_test(words, bailout);
  if (mark == "bailout") return fmt::format("{}", bailout);
  if (mark == "tame") return tame_test(type, words, bailout);
  if (mark == "phoenix") return phoenix_terms(type, words);
  if (mark == "pixel") return fmt::format("{}", frame.pixel_side());
  if (mark == "rounds") return lyapunov_rounds(words);
  if (mark == "skipped") return std::to_string(skipped_rounds(words));
  if (mark == "counted") return std::to_string(counted_rounds(words));
  if (mark == "spread") return words.uses("logmap") ? "-sum" : "1 - exp(sum)";
  if (mark == "p1") {
    const double degree = words.number("params", 0);
    return whole_text(degree >= 2 || name == "dividebrot5" ? degree : name == "halley" ? 2 : 3);
  }
  double power = words.number("params", 2);
  if (mark == "power" && (power != std::trunc(power) || words.number("params", 3) != 0))
    return "p2";
  if (name == "marksjulia" && words.release() < 1825) power = power == 0 ? 2 : power + 1;
  return whole_text(name.starts_with("marks") ? std::max(power, 1.0) : power);
}

bool cancels_symmetry(const BuiltInType& type, const ParWords& words) {
  const size_t functions = std::string_view(type.loop).find("fn2") == std::string::npos ? 1 : 2;
  return std::ranges::any_of(split(type.unless, " "), [&](std::string_view function) {
    return words.word("function", 0) == function ||
           words.word("function", functions - 1) == function;
  });
}

}  // namespace

const BuiltInType* find_type(const ParWords& words) {
  std::string name = words.has("type") ? lower_case(words.text("type")) : "mandel";
  // Old releases asked for floating point by these endings.
  if (name.ends_with('*')) name.pop_back();
  if (name.ends_with("fp")) name.resize(name.size() - 2);
  if (name == "formula") return nullptr;
  for (const BuiltInType& type : built_in_types) {
    if (type.name == name) return &type;
  }
  throw not_drawn("the type " + in_quotes(name));
}

double bailout_of(const BuiltInType* type, const ParWords& words) {
  double bailout = type != nullptr ? type->bailout : 0;
  if (words.has("biomorph") && words.whole("biomorph") != -1) bailout = 100;
  if (type != nullptr && type->loop == times_function && words.release() < 1800 &&
      words.uses("float")) {
    bailout = 2500;
  }
  if (words.count("decomp") > 1 && words.whole("decomp", 1) > 0) bailout = words.whole("decomp", 1);
  if (words.uses("bailout"))
    bailout = std::trunc(parse_number(words.word("bailout"), "its bailout=", 0));
  if (words.uses("potential")) {
    return words.whole("potential", 2) > 0 ? words.whole("potential", 2) : bailout;
  }
  // An estimate of distance needs a large z.
  return words.uses("distest") && words.whole("distest") != 1 ? std::max(bailout, 535.5) : bailout;
}

int count_shift_of(const BuiltInType* type, const ParWords& words) {
  return is_called(type, "julia") || starts_early(type, words) ? -1 : 0;
}

int64_t steps_of(const BuiltInType* type, const ParWords& words) {
  if (is_called(type, "lyapunov")) return int64_t{skipped_rounds(words)} + counted_rounds(words);
  const int64_t maxiter =
      parse_integer(words.decimal("maxiter", 0, "150").text(), "maxiter", 1, max_iterations);
  return std::max<int64_t>(maxiter - 1 - count_shift_of(type, words), 1);
}

FormulaEntry entry_of(const BuiltInType& type, const ParWords& words, const ParFrame& frame) {
  const std::string_view setup = type.setup;
  const std::string marked = fmt::format("\n  {}{}{}:\n  {}\n", start_of(type, words),
                                         setup.empty() ? "" : ", ", setup, type.loop);
  std::string text;
  for (std::string_view rest = marked; !rest.empty();) {
    const size_t open = std::min(rest.find('{'), rest.size());
    text += rest.substr(0, open);
    if (open == rest.size()) break;
    const size_t close = rest.find('}');
    text += text_of_mark(rest.substr(open + 1, close - open - 1), type, words, frame);
    rest.remove_prefix(close + 1);
  }
  // Round brackets in a name would pass for a symmetry.
  std::string name = type.name;
  std::ranges::replace(name, '(', '<');
  std::ranges::replace(name, ')', '>');
  return {.name = name,
          .symmetry = cancels_symmetry(type, words) ? "" : type.symmetry,
          .text = text,
          .statements = text};
}

std::string literal_of(std::complex<double> value) {
  return fmt::format("({},{})", value.real() + 0.0, value.imag() + 0.0);
}

}  // namespace mscope
