#pragma once

#include <string>

#include "fractal/orbit/stages.h"
#include "numbers/long_fixed.h"

namespace mscope {

/// All that a long orbit's next steps depend on.
struct LongState {
  std::vector<LongComplex> registers;  ///< Those of StageProgram::given, all of one length.
  size_t phase = 0;

  size_t words() const { return registers.front().front().size(); }
  bool operator==(const LongState&) const = default;
};

/// Makes steps with the arithmetic of numbers/long_fixed.h, on the processor or on a device. Every
/// stepper gives the same bits, so an orbit can pass from one to another at any step.
class LongStepper {
 public:
  virtual ~LongStepper() = default;

  /// Appends the result of every stage to `values`. If it throws, `state` is as it was.
  virtual void run(const StageProgram& program, LongState& state, int steps,
                   std::vector<PartsExp>& values) = 0;

  /// For people, such as "8 threads".
  virtual std::string name() const = 0;
};

/// Shares each product among at most that many threads.
std::unique_ptr<LongStepper> make_processor_stepper(int threads);

}  // namespace mscope
