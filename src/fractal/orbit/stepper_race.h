#pragma once

#include <map>

#include "fractal/orbit/orbit_device.h"

namespace mscope {

/// Gives a long orbit's steps to one thread, to all threads or to the device, whichever is measured
/// to be the fastest at that length. They take turns of some milliseconds, and the slower ones get
/// a short turn now and then, since other programs may have come or gone.
class StepperRace {
 public:
  /// `device` may be null.
  StepperRace(int threads, std::shared_ptr<OrbitDevice> device);

  /// Makes at least one step and at most `most`, as LongStepper::run() does. Only a device makes
  /// several, and then the state before them is returned.
  std::optional<LongState> advance(const StageProgram& program, LongState& state, int most,
                                   std::vector<PartsExp>& values);
  /// Makes exactly that many steps.
  void repeat(const StageProgram& program, LongState& state, int steps);

  /// Such as "on 8 threads".
  std::string remark() const;

 private:
  enum Runner { one_thread, all_threads, device, runners };

  struct Pace {
    double step_ms = 0;
    int turns = 0;
  };
  using Paces = std::array<Pace, runners>;

  void start_turn(size_t words);
  void end_turn();
  Runner fastest_thread_count() const;
  /// These return false, and change nothing, if the device fails.
  bool run_on_device(const StageProgram& program, LongState& state, int steps,
                     std::vector<PartsExp>& values);
  bool check_device(const StageProgram& program, const LongState& state);

  int threads_;
  std::shared_ptr<OrbitDevice> device_;
  std::array<std::shared_ptr<LongStepper>, runners> steppers_;
  std::map<size_t, Paces> paces_by_length_;
  double all_ms_ = 0;
  int turns_ = 0;
  Runner fastest_ = one_thread;

  // Of the turn.
  size_t words_ = 0;
  Runner runner_ = one_thread;
  double allowed_ms_ = 0, spent_ms_ = 0;
  int steps_ = 0;
};

}  // namespace mscope
