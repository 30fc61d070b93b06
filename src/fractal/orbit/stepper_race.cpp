#include "fractal/orbit/stepper_race.h"

#include "base/progress.h"
#include "numbers/fourier_multiplier.h"

namespace mscope {

namespace {

/// A turn bounds how long a cancellation takes.
constexpr double turn_ms = 20;
constexpr double trial_ms = 4;
constexpr int turns_per_trial = 16;
/// A runner's first turns build tables and start threads, so it is judged after these.
constexpr int first_trials = 3;
constexpr int turns_per_check = 64;
/// Starting a driver takes about as long as this, so a shorter orbit could gain nothing.
constexpr double least_device_orbit_ms = 500;
/// No device launches the kernels of a step in less.
constexpr double least_device_step_ms = 0.008;

bool are_equal(PartsExp a, PartsExp b) { return a.re == b.re && a.im == b.im; }

}  // namespace

StepperRace::StepperRace(int threads, std::shared_ptr<OrbitDevice> orbit_device)
    : threads_(threads),
      device_(std::move(orbit_device)),
      steppers_{make_processor_stepper(1), make_processor_stepper(threads)} {}

StepperRace::Runner StepperRace::fastest_thread_count() const {
  const Paces& paces = paces_by_length_.at(words_);
  return paces[all_threads].turns > 0 && paces[all_threads].step_ms < paces[one_thread].step_ms
             ? all_threads
             : one_thread;
}

void StepperRace::start_turn(size_t words) {
  words_ = words;
  const Paces& paces = paces_by_length_[words];
  fastest_ = fastest_thread_count();
  const bool eager = device_ && device_->eager;
  const bool wants_device = eager || (device_ && all_ms_ > least_device_orbit_ms &&
                                      paces[fastest_].step_ms > least_device_step_ms);
  if (wants_device) {
    std::shared_ptr<LongStepper> stepper = device_->stepper();
    if (stepper != steppers_[device]) {
      for (auto& [length, known] : paces_by_length_) known[device] = {};
    }
    steppers_[device] = std::move(stepper);
  }

  std::vector entered{one_thread};
  if (std::min(threads_, useful_fourier_threads(words)) > 1) entered.push_back(all_threads);
  if (wants_device && steppers_[device]) {
    entered.push_back(device);
    if (eager || (paces[device].turns > 0 && paces[device].step_ms < paces[fastest_].step_ms))
      fastest_ = device;
  }
  const auto untried = std::ranges::find_if(
      entered, [&](Runner runner) { return paces[runner].turns < first_trials; });
  if (untried != entered.end()) {
    runner_ = *untried;
  } else if (++turns_ % turns_per_trial == 0) {
    runner_ = entered[turns_ / turns_per_trial % entered.size()];
  } else {
    runner_ = fastest_;
  }
  allowed_ms_ = runner_ == fastest_ && untried == entered.end() ? turn_ms : trial_ms;
}

// One hiccup raises a pace by little, since it would take many turns to put that right.
void StepperRace::end_turn() {
  if (steps_ == 0) return;
  Pace& pace = paces_by_length_[words_][runner_];
  const double measured = spent_ms_ / steps_;
  pace.step_ms = pace.turns++ == 0 ? measured : std::min(measured, 1.5 * pace.step_ms);
  all_ms_ += spent_ms_;
  spent_ms_ = 0;
  steps_ = 0;
}

bool StepperRace::run_on_device(const StageProgram& program, LongState& state, int steps,
                                std::vector<PartsExp>& values) try {
  steppers_[device]->run(program, state, steps, values);
  return true;
} catch (const std::runtime_error& error) {
  device_->reject(*steppers_[device], error.what());
  return false;
}

bool StepperRace::check_device(const StageProgram& program, const LongState& state) {
  const int steps = std::max(static_cast<int>(program.steps.size()), 2);
  LongState right = state, found = state;
  std::vector<PartsExp> right_values, found_values;
  if (!run_on_device(program, found, steps, found_values)) return false;
  steppers_[fastest_thread_count()]->run(program, right, steps, right_values);
  if (found == right && std::ranges::equal(found_values, right_values, are_equal)) return true;
  device_->reject(*steppers_[device], "its steps differ from the processor's");
  return false;
}

std::optional<LongState> StepperRace::advance(const StageProgram& program, LongState& state,
                                              int most, std::vector<PartsExp>& values) {
  if (state.words() != words_) end_turn();
  if (steps_ == 0) start_turn(state.words());
  if (runner_ == device) {
    const Pace pace = paces_by_length_[words_][device];
    if (pace.turns % turns_per_check != 0 || check_device(program, state)) {
      const auto steps = static_cast<int>(
          std::clamp<double>(pace.turns == 0 ? 4 : allowed_ms_ / pace.step_ms, 1, most));
      const Clock::time_point began = Clock::now();
      LongState before = state;
      if (run_on_device(program, state, steps, values)) {
        spent_ms_ = milliseconds_since(began);
        steps_ = steps;
        end_turn();
        return before;
      }
    }
    runner_ = fastest_ = fastest_thread_count();
  }
  const Clock::time_point began = Clock::now();
  steppers_[runner_]->run(program, state, 1, values);
  spent_ms_ += milliseconds_since(began);
  ++steps_;
  if (spent_ms_ > allowed_ms_) end_turn();
  return std::nullopt;
}

void StepperRace::repeat(const StageProgram& program, LongState& state, int steps) {
  std::vector<PartsExp> values;
  if (runner_ != device || !run_on_device(program, state, steps, values))
    steppers_[fastest_thread_count()]->run(program, state, steps, values);
}

std::string StepperRace::remark() const {
  const std::string problem = device_ ? device_->problem() : "";
  return "on " + steppers_[fastest_]->name() + (problem.empty() ? "" : "; " + problem);
}

}  // namespace mscope
