#include <fmt/format.h>

#include "fractal/orbit/long_stepper.h"
#include "numbers/fourier_multiplier.h"

namespace mscope {

namespace {

class ProcessorStepper final : public LongStepper {
 public:
  explicit ProcessorStepper(int threads) : crew_(threads) {}

  void run(const StageProgram& program, LongState& state, int steps,
           std::vector<PartsExp>& values) override {
    prepare(program, state.words());
    const auto factor = [&](const StageProgram::Operand& operand) {
      const LongComplex& value = operand.number < program.first_result
                                     ? state.registers[operand.number]
                                     : results_[operand.number - program.first_result];
      return LongFactor{&value,
                        {operand.folds[0].sign([&] { return is_negative(value[0]); }),
                         operand.folds[1].sign([&] { return is_negative(value[1]); })}};
    };
    for (; steps > 0; --steps, state.phase = (state.phase + 1) % program.steps.size()) {
      size_t done = 0;
      for (const auto& [a, b, result] : program.steps[state.phase]) {
        LongComplex& out = results_[done++];
        const LongComplex& c = state.registers[StageProgram::c];
        const LongComplex* const addend = result == StageProgram::z ? &c : nullptr;
        if (b) multiply(out, factor(a), factor(*b), addend);
        if (!b) add(out, factor(a), c);
        values.push_back({approximate(out[0]), approximate(out[1])});
      }
      std::swap(state.registers[StageProgram::z], results_[done - 1]);
    }
  }

  std::string name() const override {
    return threads_ == 1 ? "one thread" : fmt::format("{} threads", threads_);
  }

 private:
  void multiply(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend) {
    if (multiply_if_short(out, a, b, addend)) return;
    if (multiplier_ && multiplier_->multiply(out, a, b, addend)) return;
    multiply_with_gmp(out, a, b, addend);
  }

  void prepare(const StageProgram& program, size_t words) {
    const size_t results = program.registers - program.first_result + 1;
    if (results_.size() == results && results_.front().front().size() == words) return;
    threads_ = std::min(crew_.threads(), useful_fourier_threads(words));
    results_.clear();
    multiplier_.reset();
    multiplier_ = make_fourier_multiplier(words, crew_, threads_);
    results_.assign(results, {LongFixed(words), LongFixed(words)});
  }

  Crew crew_;
  int threads_ = 1;
  std::unique_ptr<FourierMultiplier> multiplier_;
  std::vector<LongComplex> results_;
};

}  // namespace

std::unique_ptr<LongStepper> make_processor_stepper(int threads) {
  return std::make_unique<ProcessorStepper>(threads);
}

}  // namespace mscope
