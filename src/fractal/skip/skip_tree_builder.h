#pragma once

#include <atomic>
#include <list>
#include <utility>

#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "fractal/job.h"
#include "fractal/orbit/orbit.h"
#include "fractal/orbit/reference.h"
#include "fractal/skip/skip_tree.h"

// How a skip tree gets its shape, for either kind of skip. docs/deep-zoom.md has the mathematics.

namespace mscope::skips {

/// A skip has a relative error of about (w_gain |w|)^3 + dc_gain |dc|. Each term is held
/// to 2^-24, which moves a pixel at the edge of a 4K picture by a ten-thousandth of its width.
constexpr int tolerance = -24;

/// The usual bounds on a leaf's length. Pixels seldom need the leaves far along an orbit, so those
/// grow longer, and a long orbit's tree stays small.
inline int min_leaf(int64_t start) {
  return 16 * static_cast<int>(std::min<int64_t>(1 + (start >> 21), 64));
}
inline int max_leaf(int64_t start) { return 3 * min_leaf(start); }
/// The most that a leaf may magnify differences; its orbit also stays about 1 / max_leaf_gain away
/// from 0. That makes it safe for plain steps to cross a leaf without an extended exponent, and to
/// put off a rebase until its end.
constexpr double max_leaf_gain = 0x1p16;

/// A gain of 2 to this power rules out a skip.
constexpr int64_t impassable = 1 << 28;

template <class Skip>
struct Segment {
  ComplexExp z;
  Skip skip;
  FloatExp w_gain, dc_gain;
  /// The relative second-order term for each unit of the difference that enters the segment, with
  /// its first step included. This is E in docs/deep-zoom.md.
  FloatExp entry_gain;
  int32_t start = 0;
  int32_t length = 0;
  int32_t left = -1;  // The indices of the two children; -1 in a leaf.
  int32_t right = -1;
};

/// Cuts the orbit into leaves. Each thread takes a piece of it at a time.
template <class Rules>
auto make_leaves(const Orbit& orbit, int64_t steps, const std::stop_token& stop) {
  std::vector<std::vector<typename Rules::Segment>> pieces(divide_up(steps, piece_steps));
  std::atomic<size_t> count = 0;
  parallel_for(pieces.size(), [&](size_t piece) {
    const int64_t first = static_cast<int64_t>(piece) * piece_steps;
    const int64_t end = std::min(first + piece_steps, steps);
    const Rules rules(orbit, first, end);
    for (int64_t start = first; start < end; start += pieces[piece].back().length) {
      throw_if_stopped(stop);
      Rules::require_room_for(++count);
      pieces[piece].push_back(rules.make_leaf(static_cast<int32_t>(start), end));
    }
  });
  std::vector<typename Rules::Segment> leaves;
  leaves.reserve(2 * count);  // Their parents will follow them.
  for (auto& piece : pieces)
    std::ranges::copy(std::exchange(piece, {}), std::back_inserter(leaves));
  return leaves;
}

/// Builds the tree by joining neighbouring segments, first the pairs whose union has the smallest
/// w_gain and so is valid for the largest differences. Crossing a close pass by 0 makes the gain
/// large, so whole periods form before any two are joined. The tree's levels thus follow the
/// orbit's nested periods, with no search for them. `segments` holds the leaves at first, and the
/// root comes last.
template <class Rules, class Segment>
void join_segments(const Rules& rules, std::vector<Segment>& segments,
                   const std::stop_token& stop) {
  std::list<int32_t> open;  // The segments that have no parent yet.
  using Place = std::list<int32_t>::iterator;
  const auto gain_at = [&](Place place) {
    const Segment& x = segments[*place];
    return x.w_gain + Rules::growth(x) * segments[*std::next(place)].entry_gain;
  };
  const auto join_at = [&](Place place) {
    const auto right = std::next(place);
    Segment joined = rules.join(segments[*place], segments[*right]);
    joined.left = *place;
    joined.right = std::exchange(*right, static_cast<int32_t>(segments.size()));
    segments.push_back(joined);
    return open.erase(place);
  };

  for (int32_t leaf = 0, leaves = static_cast<int32_t>(segments.size()); leaf < leaves; ++leaf) {
    throw_if_stopped(stop);
    open.push_back(leaf);
    while (open.size() >= 3) {
      auto place = std::prev(open.end(), 3);
      if (gain_at(place) > gain_at(std::next(place))) break;
      place = join_at(place);
      // The longer segment may have made the pairs before it the better ones.
      while (place != open.begin() && std::prev(place) != open.begin() &&
             gain_at(std::prev(place, 2)) <= gain_at(std::prev(place))) {
        join_at(std::prev(place, 2));
      }
    }
  }
  // The rest are joined from the end. A join changes only the pairs beside it, so the search for
  // the next best pair resumes there, which keeps the time linear.
  for (auto place = open.end(); open.size() >= 2;) {
    while (place == open.end() || std::next(place) == open.end()) --place;
    while (place != open.begin() && gain_at(std::prev(place)) <= gain_at(place)) --place;
    place = std::next(join_at(place));
  }
}

inline int32_t limit_for(FloatExp gain, int product_exponent) {
  // No skip starts from a difference above 1/16, so none can pass over an escape.
  return static_cast<int32_t>(
      std::clamp<int64_t>(product_exponent - gain.exponent - 1, -impassable, -4));
}
inline int32_t w_limit_for(FloatExp w_gain) { return limit_for(w_gain, tolerance / 3); }
inline int32_t dc_limit_for(FloatExp dc_gain) { return limit_for(dc_gain, tolerance); }

inline int32_t quiet_limit_for(ComplexExp z, const Formula& formula) {
  if (z == ComplexExp()) return handoff_exponent;
  if (z.exponent >= 7) return INT32_MIN;  // The reference itself is about to escape.
  const auto ratio = static_cast<unsigned>(std::max(rebase_ratio(formula), 1));
  return std::min(short_exponent(z.exponent - std::bit_width(ratio)), handoff_exponent);
}

/// Appends a node and a skip for each segment that is worth keeping, and then the orbit's end.
/// `Rules` is made for a range of steps. It has a type Segment, and the functions
/// require_room_for(leaves), make_leaf(), join(), growth() and end_of_orbit().
template <class Rules, class Skip>
void append_tree(const Orbit& orbit, int64_t steps, int32_t first_step,
                 std::vector<SkipNode>& nodes, std::vector<Skip>& skips,
                 const std::stop_token& stop) {
  auto segments = make_leaves<Rules>(orbit, steps, stop);
  const Rules rules(orbit, steps, steps);
  join_segments(rules, segments, stop);
  nodes.reserve(nodes.size() + segments.size() + 1);
  skips.reserve(nodes.capacity());

  const auto orbit_end = static_cast<int32_t>(steps + first_step);
  struct Visit {
    int32_t segment;
    int32_t node_to_close = -1;
    bool follows_parent = false;  // Whether the last node starts at the same step.
  };
  std::vector<Visit> visits;
  if (!segments.empty()) visits.push_back({static_cast<int32_t>(segments.size()) - 1});
  while (!visits.empty()) {
    throw_if_stopped(stop);
    const Visit visit = visits.back();
    visits.pop_back();
    const auto index = static_cast<int32_t>(nodes.size());
    if (visit.node_to_close >= 0) {
      SkipNode& node = nodes[visit.node_to_close];
      node.next = index;
      node.leaf = index == visit.node_to_close + 1 ? visit.node_to_close
                                                   : nodes[visit.node_to_close + 1].leaf;
      continue;
    }
    const auto& segment = segments[visit.segment];
    const SkipNode node{.z = segment.z,
                        .w_limit = w_limit_for(segment.w_gain),
                        .dc_limit = dc_limit_for(segment.dc_gain),
                        .quiet_limit = quiet_limit_for(segment.z, orbit.formula()),
                        .start = segment.start + first_step,
                        .length = segment.length,
                        .orbit_end = orbit_end};
    // A node that no pixel would take only lengthens the search. Its limits are either impossible,
    // or no higher than those of the longer node before it.
    const bool useless = node.w_limit == -impassable ||
                         (visit.follows_parent && node.w_limit <= nodes.back().w_limit &&
                          node.dc_limit <= nodes.back().dc_limit);
    const bool kept = segment.left < 0 || !useless;
    if (kept) {
      nodes.push_back(node);
      skips.push_back(segment.skip);
      visits.push_back({visit.segment, index});
    }
    if (segment.left >= 0) {
      visits.push_back({segment.right});
      visits.push_back({segment.left, -1, kept || visit.follows_parent});
    }
  }
  const auto end = static_cast<int32_t>(nodes.size());
  const auto last = rules.end_of_orbit(steps);
  nodes.push_back({.z = last.z,
                   .quiet_limit = INT32_MIN,
                   .start = orbit_end,
                   .next = end,
                   .leaf = end,
                   .orbit_end = orbit_end});
  skips.push_back(last.skip);
}

}  // namespace mscope::skips
