#pragma once

#include <memory>

#include "fractal/program/pixel_program.h"
#include "fractal/program/slots.h"

namespace mscope::typed {

template <class>
using ChannelReal = Real;

/// How a pixel came out.
struct Outcome {
  Real ended;      ///< 1 if its test failed, and 0 if it is inside or at the limit.
  Real converged;  ///< 1 if it ended because something became small.
  Channels<ChannelReal> channels;
};

/// Fills channels from a pixel's orbit, with slots of its own. It only writes code, so it serves
/// every engine and depth.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void start(Code& /*code*/, const Number& /*z*/) {}
  /// The orbit is at z after that many more. A deep pixel makes many at once, unless
  /// Traces::observe_steps().
  virtual void see_steps(Code& code, const Real& steps, const Number& z) = 0;
  /// The count's fraction is in the outcome already.
  virtual void finish(Code& code, Outcome& outcome) = 0;
};

std::vector<std::unique_ptr<Observer>> observers_for(const Traces& traces, Slots& slots);

}  // namespace mscope::typed
