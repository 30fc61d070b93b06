#include <utility>

#include "base/geometry.h"
#include "fractal/orbit/stepper_race.h"
#include "numbers/fourier_multiplier.h"

namespace mscope {

namespace {

// The numbers' length depends on nothing but the bits that are asked for, so that the orbit does
// not depend on who makes its steps. It rises at once, which wastes the steps that a device has
// made ahead. So it falls only when a whole stretch of steps could have done with less.
class LongIterator final : public FixedPointIterator {
 public:
  explicit LongIterator(const OrbitStart& start)
      : program_(start), race_(start.threads, start.device), phase_(start.phase) {
    const size_t words = divide_up(words_for(start.fraction_bits), word_group) * word_group;
    for (const auto& [re, im] : program_.given)
      whole_.push_back({long_fixed(re, words), long_fixed(im, words)});
    state_ = {whole_, phase_};
  }

  PartsExp step(std::span<PartsExp> inner, int64_t bits) override {
    const size_t needed =
        std::min(full_transform_words(words_for(bits)), whole_.front().front().size());
    most_needed_ = std::max(most_needed_, needed);
    set_words(std::max(needed, state_.words()));
    if (taken_ == values_.size()) {
      values_.clear();
      taken_ = 0;
      steps_taken_ = 0;
      before_ = race_.advance(program_, state_, stretch_steps - steps_in_stretch_, values_);
    }
    const size_t count = program_.steps[phase_].size();
    std::copy_n(&values_[taken_], count - 1, inner.begin());
    taken_ += count;
    ++steps_taken_;
    phase_ = (phase_ + 1) % program_.steps.size();
    const PartsExp z = values_[taken_ - 1];
    if (++steps_in_stretch_ == stretch_steps) {
      steps_in_stretch_ = 0;
      set_words(std::exchange(most_needed_, 0));
    }
    return z;
  }

  void save(ByteWriter& write) override {
    drop_steps_ahead();
    for (const LongFixed& part : state_.registers[StageProgram::z]) write(part);
    write(phase_);
    write(steps_in_stretch_);
    write(most_needed_);
  }

  void load(ByteReader& read) override {
    for (LongFixed& part : state_.registers[StageProgram::z]) read(part);
    shorten_constants();
    read(phase_);
    read(steps_in_stretch_);
    read(most_needed_);
    state_.phase = phase_;
  }

  std::string remark() const override { return race_.remark(); }

 private:
  static constexpr int stretch_steps = 1024;

  static size_t words_for(int64_t bits) { return divide_up<int64_t>(bits, 32) + whole_words; }

  void drop_steps_ahead() {
    if (taken_ == values_.size()) return;
    state_ = std::move(*before_);
    race_.repeat(program_, state_, steps_taken_);
    values_.resize(taken_);
  }

  void set_words(size_t words) {
    if (words == state_.words()) return;
    drop_steps_ahead();
    set_length(state_.registers[StageProgram::z], words);
    shorten_constants();
  }

  void shorten_constants() {
    for (size_t i = StageProgram::c; i < whole_.size(); ++i)
      set_length(state_.registers[i] = whole_[i], state_.words());
  }

  StageProgram program_;
  StepperRace race_;
  std::vector<LongComplex> whole_;  // The given registers, with all their words.
  size_t phase_;
  int steps_in_stretch_ = 0;
  size_t most_needed_ = 0;  // In this stretch.

  // The newest steps' values, of which some have been taken, and the states around those steps.
  std::vector<PartsExp> values_;
  size_t taken_ = 0;
  int steps_taken_ = 0;
  std::optional<LongState> before_;
  LongState state_;
};

}  // namespace

std::unique_ptr<FixedPointIterator> make_long_iterator(const OrbitStart& start) {
  return std::make_unique<LongIterator>(start);
}

}  // namespace mscope
