#pragma once

#include <array>
#include <cstdint>

namespace mscope {

/// The ways in which Fractint numbers a pixel that never escapes. They have the names of `inside=`.
enum class Inside {
  colour,        ///< No number: the pixel has the interior's colour.
  bof60,         ///< How near the orbit came to 0.
  bof61,         ///< The step at which it did.
  zmag,          ///< The size of the last z.
  atan,          ///< Its angle.
  fmod,          ///< The size of the last z that was within `proximity` of 0.
  epsiloncross,  ///< Which axis the orbit first came within `proximity` of, even if it escapes.
  period,        ///< The length of the cycle that it settles on.
  first_size,    ///< What bof60 gave before release 18.26, when it looked at the first z alone.
};
constexpr std::array<const char*, 9> inside_names{
    "colour", "bof60", "bof61", "zmag", "atan", "fmod", "epsiloncross", "period", "first-size"};

/// The same for a pixel that escapes. The first eight have the names of `outside=`.
enum class Outside {
  iter,           ///< The count.
  real,           ///< The count, plus the real part of the last z.
  imag,           ///< The count, plus its imaginary part.
  mult,           ///< The count, times the ratio of its parts.
  summ,           ///< The count, plus both parts.
  atan,           ///< Its angle.
  fmod,           ///< As for Inside::fmod.
  tdis,           ///< The length of the orbit's path.
  decomp,         ///< Which of `sectors` sectors the last z is in.
  potential,      ///< The continuous potential.
  colour,         ///< `outside_colour`.
  escape_colour,  ///< The same, but an orbit that an attractor has caught keeps its count.
  z,              ///< The real part of the last z, for a formula that works out its own number.
};
constexpr std::array<const char*, 13> outside_names{
    "iter", "real",   "imag",      "mult",   "summ",          "atan", "fmod",
    "tdis", "decomp", "potential", "colour", "escape-colour", "z"};

/// How Fractint makes a whole number of an orbit. The number then chooses one of 256 colours.
struct Numbering {
  Inside inside = Inside::colour;
  Outside outside = Outside::iter;
  int maxiter = 150;       ///< The limit that the colours were made for, which scales some numbers.
  int release = 2004;      ///< Fractint keeps each release's rules. This is 20.04.
  double count_shift = 0;  ///< Added to our count, to give Fractint's.
  /// When not 0, an orbit counts as escaped once |z|^2 is this large, whatever the formula's test.
  double bailout = 0;
  double proximity = 0.01;
  int outside_colour = 0;
  int sectors = 256;
  double potential_level = 255;
  double potential_slope = 820;
  /// The number of an orbit that ends within `biomorph_width` of an axis, or -1.
  int biomorph = -1;
  double biomorph_width = 10;
  bool shows_cycles = false;  ///< An orbit that settles on a cycle gets colour 7.
  double cycle_tolerance = 1e-3;

  /// `distest=`: what is within `distest_width` of the set counts as inside, or gets colour
  /// -distest. Above 1, the square of the distance over `distest_band` numbers all other pixels.
  /// The distance is estimated as if the formula were z^2 + c.
  int distest = 0;
  double distest_width = 0;
  double distest_band = 1;
  bool distest_varies_c = true;

  /// Whether the count is not enough.
  bool needs_orbit() const {
    return inside != Inside::colour || outside != Outside::iter || biomorph >= 0 || shows_cycles ||
           distest != 0 || bailout != 0;
  }
  /// Whether the count and the last z are not enough.
  bool needs_every_step() const {
    return (inside != Inside::colour && inside != Inside::zmag && inside != Inside::atan) ||
           outside == Outside::fmod || outside == Outside::tdis || shows_cycles || distest != 0;
  }
  /// Whether an orbit that is known to repeat must still run to the limit.
  bool needs_last_step() const {
    return inside == Inside::zmag || inside == Inside::atan || inside == Inside::fmod ||
           inside == Inside::period || shows_cycles;
  }

  bool operator==(const Numbering&) const = default;
};

}  // namespace mscope
