#pragma once

#include <optional>
#include <stop_token>

#include "base/progress.h"
#include "fractal/view.h"

namespace mscope {

/// A small copy of the whole set. Under z^2 + c, the copy of the point c lies near
/// nucleus + size * c. Other formulas' copies may be mirrored and skewed, and their size is real.
struct Minibrot {
  Decimal re;  ///< The nucleus, right to 60 places and to 25 digits below the size.
  Decimal im;
  int64_t period = 0;
  ComplexExp size;
  Stretch stretch;       ///< The one that shows it unskewed.
  bool is_bulb = false;  ///< Only find_centre() gives these.
};

struct MinibrotSearch {
  Decimal re;
  Decimal im;
  FloatExp near;  ///< The lowest period within this distance is preferred.
  FloatExp far;   ///< If none is that near, the search widens up to this distance.
  int64_t max_period = 1'000'000;
  Formula formula;
  Stretch stretch;  ///< Distances are measured in a picture with this stretch.
};

/// Finds the period from the point's orbit, then the nucleus by Newton's method. Round bulbs are
/// passed over. Throws Cancelled.
std::optional<Minibrot> find_minibrot(const MinibrotSearch& search, const Progress& progress = {},
                                      const std::stop_token& stop = {});

/// The nucleus of the minibrot or round bulb of that period in which the search's point lies.
/// Throws Cancelled.
std::optional<Minibrot> find_centre(const MinibrotSearch& search, int64_t period,
                                    const Progress& progress = {},
                                    const std::stop_token& stop = {});

/// A view centred on the minibrot. `share` sets the zoom on a logarithmic scale: 0 keeps the radius
/// of `from`, and at 1 the minibrot fills the picture. The stretch is the minibrot's.
View view_of(const Minibrot& minibrot, const View& from, double share = 1);

/// The view with the stretch that makes the shapes around its centre look undistorted. It follows
/// the centre's orbit for at most `limit` steps. Throws Cancelled.
View unskewed(const View& view, int64_t limit, const Progress& progress = {},
              const std::stop_token& stop = {});

}  // namespace mscope
