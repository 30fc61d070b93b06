#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "fractal/traces.h"
#include "kernels/shared/channels.h"

namespace mscope {

using i64 = int64_t;  // kernels/shared/channels.h uses this name for the type of counts.

constexpr int64_t count_inside = COUNT_INSIDE;      ///< Shown to be in the set.
constexpr int64_t count_at_limit = COUNT_AT_LIMIT;  ///< Ran out of iterations.
constexpr int64_t count_pending = COUNT_PENDING;    ///< Not computed yet.

/// One `Holder<type>` for each channel that kernels/shared/channels.h lists, under the channel's
/// name.
template <template <class> class Holder>
struct Channels {  // NOLINT(bugprone-exception-escape): assigning OpenCL's handles may throw
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name
#define DECLARE_CHANNEL(type, name, pending) Holder<type> name{};
  FOR_EACH_CHANNEL(DECLARE_CHANNEL)
#undef DECLARE_CHANNEL
  Traces traces{};  ///< Says which channels exist. The others are empty or null.
};

template <class>
using ChannelFlag = bool;

constexpr Channels<ChannelFlag> channels_of(const Traces& traces) {
  return {.counts = true,
          .fractions = true,
          .angles = traces.angle,
          .distances_x = traces.distance,
          .distances_y = traces.distance,
          .patterns = traces.pattern != Pattern::none,
          .periods = traces.period,
          .colour_numbers = traces.numbering.has_value()};
}

/// Calls `visit` once for each channel in the list, with that channel of every one of `sets`.
template <class Visit, class... Sets>
void for_each_listed_channel(const Visit& visit, Sets&&... sets) {
#define VISIT_CHANNEL(type, name, pending) visit(sets.name...);
  FOR_EACH_CHANNEL(VISIT_CHANNEL)
#undef VISIT_CHANNEL
}

/// The same, but only for the channels that exist in the first set.
template <class Visit, class First, class... Sets>
void for_each_channel(const Visit& visit, First&& first, Sets&&... sets) {
  const auto visit_existing = [&](bool exists, auto&... channels) {
    if (exists) visit(channels...);
  };
  for_each_listed_channel(visit_existing, channels_of(first.traces), first, sets...);
}

template <class T>
using ChannelValue = T;
template <class T>
using ChannelVector = std::vector<T>;

#define PENDING_VALUE(type, name, pending) (pending),
constexpr Channels<ChannelValue> pending_pixel{FOR_EACH_CHANNEL(PENDING_VALUE)};
#undef PENDING_VALUE

/// A picture before colouring, in rows from the top.
struct EscapeData : Channels<ChannelVector> {
  Size size;

  void resize(Size new_size, const Traces& new_traces = {}) {
    size = new_size;
    traces = new_traces;
    const auto fit = [&](bool exists, auto& values) { values.resize(exists ? size.area() : 0); };
    for_each_listed_channel(fit, channels_of(traces), *this);
  }
};

}  // namespace mscope
