#include <future>
#include <utility>

#include "fractal/orbit/fixed_point.h"

namespace mscope {

namespace {

class AheadIterator final : public FixedPointIterator {
 public:
  AheadIterator(std::unique_ptr<FixedPointIterator> exact, const OrbitStart& start,
                std::vector<double> escape_norms)
      : exact_(std::move(exact)),
        escape_norms_(std::move(escape_norms)),
        phase_(start.phase),
        stride_(start.formula.values_per_step()),
        bits_(start.fraction_bits) {}

  PartsExp step(std::span<PartsExp> inner, int64_t /*bits*/) override {
    if (taken_ == ready_.values.size()) take_batch();
    const PartsExp* const values = &ready_.values[taken_];
    taken_ += stride_;
    std::copy_n(values + 1, stride_ - 1, inner.begin());
    return *values;
  }

  // The batch is not kept, since making it again takes no longer than reading it.
  void save(ByteWriter& write) override {
    write(ready_.phase);
    write(ready_.values.size() / stride_);
    write(taken_);
    write.bytes += ready_.start;
  }

  void load(ByteReader& read) override {
    size_t steps = 0, taken = 0;
    read(phase_);
    read(steps);
    read(taken);
    if (steps == 0) return;
    exact_->load(read);
    batch_steps_ = steps;
    take_batch();
    taken_ = taken;
  }

 private:
  /// Batches double until they hold this many values, so that a short orbit wastes little and
  /// starts no thread. Smaller batches lose much of their time to starting threads.
  static constexpr size_t full_batch = size_t{1} << 17;

  struct Batch {
    std::vector<PartsExp> values;
    bool escapes = false;
    std::string start;  ///< What the exact iterator saved before these steps.
    size_t phase = 0;   ///< Of the first.
  };

  void take_batch() {
    Batch batch = coming_.valid() ? coming_.get() : make_batch({});
    std::swap(ready_, batch);
    taken_ = 0;
    if (ready_.escapes) return;
    if (batch_steps_ * stride_ < full_batch) {
      batch_steps_ *= 2;
      return;
    }
    coming_ =
        std::async(std::launch::async, &AheadIterator::make_batch, this, std::move(batch.values));
  }

  /// Stops at an escape, since further steps would overflow. `values` only lends its memory.
  Batch make_batch(std::vector<PartsExp> values) {
    values.resize(batch_steps_ * stride_);
    FixedPointIterator& exact = *exact_;
    ByteWriter start;
    exact.save(start);
    const std::span<const double> escape_norms = escape_norms_;
    const size_t stride = stride_;
    const int64_t bits = bits_;
    // The loop keeps to its own variables, because the other thread writes beside the members.
    size_t phase = phase_;
    size_t end = 0;
    bool escapes = false;
    for (; end < values.size() && !escapes; end += stride) {
      // The result is made in place, since copying what was just stored stalls the processor.
      const PartsExp& z = *new (&values[end]) PartsExp(
          exact.step(std::span(values).subspan(end + 1, stride - 1), bits));
      phase = phase + 1 == escape_norms.size() ? 0 : phase + 1;
      escapes = std::norm(std::complex(z.re.to_double(), z.im.to_double())) > escape_norms[phase];
    }
    values.resize(end);
    return {std::move(values), escapes, std::move(start.bytes), std::exchange(phase_, phase)};
  }

  std::unique_ptr<FixedPointIterator> exact_;
  std::vector<double> escape_norms_;
  size_t phase_;
  size_t stride_;
  int64_t bits_;
  size_t batch_steps_ = 64;
  Batch ready_;
  size_t taken_ = 0;
  std::future<Batch> coming_;  // Last, so that its thread ends before the rest is destroyed.
};

}  // namespace

std::unique_ptr<FixedPointIterator> run_ahead(std::unique_ptr<FixedPointIterator> exact,
                                              const OrbitStart& start,
                                              std::vector<double> escape_norms) {
  return std::make_unique<AheadIterator>(std::move(exact), start, std::move(escape_norms));
}

}  // namespace mscope
