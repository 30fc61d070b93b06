#include "fractal/program/numbering_observer.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace mscope::typed {

namespace {

Real squared_size(const Number& z) { return z.re * z.re + z.im * z.im; }
Real truncated(const Real& x) { return select(x < 0, -floor(-x), floor(x)); }
Real half_turns(const Number& z) { return absolute(atan2(z.im, z.re)) * std::numbers::inv_pi; }
Real colour(int index) { return NUMBER_OF_COLOUR_0 - index; }

/// The sectors are counted anticlockwise. Their number is a power of two, and from 4 to 256.
Real sector_number(const Number& z, const Numbering& rules) {
  const double sectors =
      rules.sectors == 256 ? 256 : std::bit_floor<unsigned>(std::clamp(rules.sectors, 4, 128));
  const Real above = larger(-floor(half_turns(z) * (-sectors / 2)) - 1, 0);
  Real sector = select(z.im < 0, sectors - 1 - above, above);
  if (rules.sectors == 2)
    sector = rules.release >= 1827 ? z.im < 0 : sector - floor(sector * 0.5) * 2;
  return rules.sectors < 256 ? sector + 1 : sector;
}

Real potential_number(const Number& z, const Real& count, const Numbering& rules) {
  const Real logarithm = larger(log(squared_size(z)), 0);
  const Real height = square_root(logarithm * two_to(-2 - count));
  // Fractint rounds to a float, so that the highest colour has a band of its own.
  const double top = rules.potential_level - 1;
  const double rounding = (top - std::nextafter(static_cast<float>(top), 0.F)) / 2;
  return bounded(top + floor(rounding - height * rules.potential_slope), 1, 255);
}

}  // namespace

void NumberingObserver::Gathered::set(Code& code, const Real& value) const {
  code.set(before, code.state(latest));
  code.set(latest, value);
}

Real NumberingObserver::Gathered::get(Code& code, const Real& ended) const {
  return select(ended, code.state(before), code.state(latest));
}

NumberingObserver::NumberingObserver(const Numbering& numbering, Slots& slots)
    : rules_(numbering),
      steps_(slots.real()),
      least_size_(slots.real()),
      step_of_least_(slots.real()),
      period_(slots.real()),
      z_(slots.number()),
      saved_(slots.number()),
      derivative_(slots.number()),
      path_{slots.real(), slots.real()},
      near_size_{slots.real(), slots.real()},
      crossing_{slots.real(), slots.real()} {}

Real NumberingObserver::count_after(const Real& steps) const {
  return steps + std::round(rules_.count_shift);
}

Real NumberingObserver::has_passed_bailout(Code& code) const {
  if (rules_.bailout == 0) return 0;
  return (code.state(steps_) > 0) * (squared_size(z_.narrow(code)) >= rules_.bailout);
}

void NumberingObserver::start(Code& code, const Number& z) {
  z_.set(code, z);
  code.set(least_size_, 1e5);
  code.set(derivative_.re, 1);
}

// Most orbits have settled in the last fifth of their steps, which is where Fractint looks.
void NumberingObserver::look_for_cycle(Code& code, const Real& steps, const Number& z) const {
  const double first = std::max(rules_.maxiter / 5 * 4, 1);
  const Number gap = z - saved_.narrow(code);
  const Real returns = (steps > first) * (absolute(gap.re) < rules_.cycle_tolerance) *
                       (absolute(gap.im) < rules_.cycle_tolerance);
  code.set(period_, select(code.state(period_), code.state(period_), returns * (steps - first)));
  saved_.set(code, select(steps > first, saved_.narrow(code), z));
}

void NumberingObserver::see_steps(Code& code, const Real& made, const Number& next) {
  const Number before = z_.narrow(code);
  const Real is_over = has_passed_bailout(code);
  const Real steps = code.state(steps_) + select(is_over, 0, made);
  const Number z = select(is_over, before, next);
  code.set(steps_, steps);
  z_.set(code, z);

  const Real size = squared_size(z);
  const Real least = code.state(least_size_);
  const Inside inside = rules_.inside;
  if (inside == Inside::bof60 || inside == Inside::bof61)
    code.set(least_size_, select(size < least, size, least));
  if (inside == Inside::bof61)
    code.set(step_of_least_, select(size < least, steps, code.state(step_of_least_)));
  if (inside == Inside::first_size)
    code.set(least_size_, select((steps <= 1) * (size < least), size, least));
  if (inside == Inside::fmod || rules_.outside == Outside::fmod)
    near_size_.set(code, select(size < rules_.proximity, size, code.state(near_size_.latest)));
  if (inside == Inside::epsiloncross) {
    // The axes are green and yellow, or with a negative proximity have the count's colour.
    const auto near = [&](const Real& part, double number) {
      return (absolute(part) < std::abs(rules_.proximity)) *
             (rules_.proximity > 0 ? Real(number) : count_after(steps));
    };
    const Real earlier = code.state(crossing_.latest);
    crossing_.set(code,
                  select(earlier, earlier, select(near(z.re, 2), near(z.re, 2), near(z.im, 6))));
  }
  if (inside == Inside::period || rules_.shows_cycles) look_for_cycle(code, steps, z);
  if (rules_.outside == Outside::tdis)
    path_.set(code, code.state(path_.latest) + square_root(squared_size(z - before)));
  if (rules_.distest != 0) {
    derivative_.set(code, before * derivative_.narrow(code) * 2.0 +
                              Number(rules_.distest_varies_c ? 1.0 : 0.0));
  }
}

Real NumberingObserver::angle_number(const Number& z) const {
  return floor(half_turns(z) * (rules_.release > 2002 ? 256 : 180));
}

Real NumberingObserver::fmod_number(Code& code, const Real& ended) const {
  return floor(near_size_.get(code, ended) * (rules_.proximity > 0 ? 256 / rules_.proximity : 0));
}

Real NumberingObserver::inside_number(Code& code, const Real& ended) const {
  const Real period = code.state(period_);
  if (rules_.inside == Inside::period) return select(period, period, NUMBER_OF_INTERIOR);
  const auto number = [&]() -> Real {
    switch (rules_.inside) {
      case Inside::bof60:
      case Inside::first_size:
        return floor(square_root(code.state(least_size_)) * 75);
      case Inside::bof61:
        return select(code.state(step_of_least_), count_after(code.state(step_of_least_)) + 1, 0);
      case Inside::zmag:
        return floor(squared_size(z_.narrow(code)) * std::floor(rules_.maxiter / 2.0)) + 1;
      case Inside::atan:
        return angle_number(z_.narrow(code));
      default:
        return fmod_number(code, ended);
    }
  };
  const bool is_plain = rules_.inside == Inside::colour || rules_.inside == Inside::epsiloncross;
  return is_plain ? NUMBER_OF_INTERIOR : bounded(number(), 0, 2e9);
}

Real NumberingObserver::outside_number(Code& code, const Real& converged) const {
  const Number z = z_.narrow(code);
  const Real count = larger(count_after(code.state(steps_)), 1);
  const auto within_limit = [&](const Real& number) {
    return select((number > 0) * (number <= rules_.maxiter), number, rules_.release < 1961 ? 0 : 1);
  };
  switch (rules_.outside) {
    case Outside::iter:
      break;
    case Outside::real:
      return within_limit(count + truncated(z.re) + 7);
    case Outside::imag:
      return within_limit(count + truncated(z.im) + 7);
    case Outside::mult:
      return within_limit(select(z.im, floor(count * (z.re / z.im)), count));
    case Outside::summ:
      return within_limit(count + truncated(z.re + z.im));
    case Outside::atan:
      return within_limit(angle_number(z));
    case Outside::fmod:
      return fmod_number(code, 1);
    case Outside::tdis:
      return within_limit(floor(path_.get(code, 1)));
    case Outside::decomp:
      return bounded(sector_number(z, rules_), 0, 256);
    case Outside::potential:
      return potential_number(z, count, rules_);
    case Outside::colour:
      return colour(rules_.outside_colour);
    case Outside::escape_colour:
      return select(converged, NUMBER_OF_COUNT, colour(rules_.outside_colour));
    case Outside::z:
      return select(z.re < rules_.maxiter, bounded(floor(z.re), 0, 2e9), NUMBER_OF_INTERIOR);
  }
  return rules_.bailout == 0 ? NUMBER_OF_COUNT : count;
}

Real NumberingObserver::with_distance(Code& code, const Real& ended, const Real& inside,
                                      const Real& other) const {
  const Real size = squared_size(z_.narrow(code));
  const Real slope = square_root(squared_size(derivative_.narrow(code)));
  const Real distance = square_root(size) * absolute(log(size)) / slope;
  // An orbit that has not escaped is on the edge too, once its derivative is this large.
  const Real is_clear =
      select(ended, distance >= rules_.distest_width, slope * rules_.distest_width < 6772);
  const Real bands = distance * distance / rules_.distest_band + 1;
  const Real band = bounded(floor(rules_.release < 1827 ? square_root(bands) : bands), 1, 2e9) - 1;
  const Real by_distance = NUMBER_OF_COLOUR_0 - 1 - (band - floor(band / 255) * 255);
  const Real edge = rules_.distest > 0 ? inside : colour((-rules_.distest - 1) % 255 + 1);
  return select(is_clear, rules_.distest > 1 ? select(ended, by_distance, other) : other, edge);
}

void NumberingObserver::finish(Code& code, Outcome& outcome) {
  const Real ended = either(has_passed_bailout(code), outcome.ended);
  Real inside = inside_number(code, ended);
  if (rules_.shows_cycles) inside = select(code.state(period_) * (1 - ended), colour(7), inside);
  Real outside = outside_number(code, outcome.converged);
  if (rules_.biomorph >= 0) {
    const Number z = z_.narrow(code);
    const Real is_near_axis =
        either(absolute(z.re) < rules_.biomorph_width, absolute(z.im) < rules_.biomorph_width);
    outside = select(is_near_axis, rules_.biomorph, outside);
  }
  Real number = select(ended, outside, inside);
  if (rules_.distest != 0) number = with_distance(code, ended, inside, number);
  if (rules_.inside == Inside::epsiloncross) {
    const Real crossing = crossing_.get(code, ended);
    number = select(crossing, crossing, number);
  }
  outcome.channels.colour_numbers = number;
}

}  // namespace mscope::typed
