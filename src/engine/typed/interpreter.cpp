#include "engine/typed/interpreter.h"

#include <numeric>
#include <utility>

#include "engine/cpu/denormals.h"
#include "engine/cpu/work.h"
#include "engine/typed/batch.h"
#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/reference.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

using cpu::RowRoutine;
using typed::PixelProgram;

/// Pixels wait in a queue for each move. A move takes them into the lanes of the batch, and gives a
/// lane to the next in the queue as soon as its pixel asks for something else.
template <class T>
class Interpreter {
 public:
  Interpreter(const Job& job, std::span<Sample> samples, const std::stop_token& stop)
      : job_(job),
        program_(typed::program_of(job)),
        rows_(program_, typed::arguments_of(job)),
        samples_(samples),
        stop_(stop),
        memory_(rows_.rows + 1),
        states_(samples.size() * program_.slots),
        batch_{memory_.front().values.data()},
        allowed_(batch_.row(rows_.rows)),
        queues_(program_.moves.size()) {
    for (const auto& [value, row] : rows_.constant_rows)
      std::fill_n(batch_.row(row), width, static_cast<T>(value));
    std::fill_n(batch_.row(rows_.nan_row), width, NAN);
    if (!program_.kind.perturbed) return;
    tables_ = job.reference->typed->template tables_for<T>(program_);
    for (size_t k = 0; k < batch_.tables.size(); ++k) {
      const size_t columns = program_.columns.at(k).size();
      batch_.tables.at(k) = {
          tables_->at(k).data(), static_cast<int>(columns),
          static_cast<int>(tables_->at(k).size() / std::max<size_t>(columns, 1))};
    }
  }

  void run() {
    for (size_t i = 0; i < samples_.size(); ++i) {
      samples_[i].counts = 0;
      state(i)[typed::column_slot] = static_cast<T>(samples_[i].x + job_.first.x);
      state(i)[typed::row_slot] = static_cast<T>(samples_[i].y + job_.first.y);
    }
    run_on_all(rows_.start);
    for (size_t i = 0; i < samples_.size(); ++i) enqueue(i);
    // The moves that pixels repeat wait until the others have sent them all that they will.
    for (auto queue = queues_.rbegin(); queue != queues_.rend();) {
      if (queue->empty()) {
        ++queue;
      } else {
        run_move(static_cast<int>(queues_.rend() - queue) - 1);
        queue = queues_.rbegin();
      }
    }
    run_on_all(rows_.finish);
    for (size_t i = 0; i < samples_.size(); ++i) report(i);
  }

 private:
  static constexpr int width = cpu::Batch<T>::width;
  struct alignas(64) Row {
    std::array<T, width> values;
  };

  T* state(size_t sample) { return &states_[sample * program_.slots]; }

  void load(std::span<const int> slots, size_t sample, int lane) {
    for (const T* const values = state(sample); const int slot : slots)
      batch_.row(slot)[lane] = values[slot];
  }
  void store(std::span<const int> slots, size_t sample, int lane) {
    for (T* const values = state(sample); const int slot : slots)
      values[slot] = batch_.row(slot)[lane];
  }

  void run_on_all(const RowRoutine& routine) {
    for (size_t first = 0; first < samples_.size(); first += width) {
      const auto lanes = static_cast<int>(std::min<size_t>(width, samples_.size() - first));
      for (int lane = 0; lane < lanes; ++lane) load(routine.reads, first + lane, lane);
      cpu::run_steps(routine.steps, batch_, lanes);
      for (int lane = 0; lane < lanes; ++lane) store(routine.writes, first + lane, lane);
    }
  }

  void enqueue(size_t sample) {
    const T next = state(sample)[typed::next_slot];
    if (next >= 0 && samples_[sample].counts < job_.limit)
      queues_.at(static_cast<size_t>(next)).push_back(sample);
  }

  void run_move(int move) {
    const RowRoutine& routine = rows_.moves[move];
    const auto joined = [&](std::vector<int> RowRoutine::* slots) {
      std::vector<int> all = routine.*slots;
      if (move == 0)
        all.insert(all.end(), (rows_.watch.*slots).begin(), (rows_.watch.*slots).end());
      // The watch may not have run when a pixel leaves, so what it writes must be loaded too.
      if (move == 0) all.insert(all.end(), rows_.watch.writes.begin(), rows_.watch.writes.end());
      std::ranges::sort(all);
      all.erase(std::unique(all.begin(), all.end()), all.end());
      std::erase(all, typed::steps_slot);
      return all;
    };
    const std::vector<int> reads = joined(&RowRoutine::reads);
    const std::vector<int> writes = joined(&RowRoutine::writes);
    T* const steps = batch_.row(typed::steps_slot);
    std::vector<size_t> waiting = std::exchange(queues_[move], {});
    std::array<size_t, width> in_lane{};
    const auto admit = [&](int lane) {
      const size_t sample = in_lane[lane] = waiting.back();
      waiting.pop_back();
      load(reads, sample, lane);
      steps[lane] = 0;
      allowed_[lane] = static_cast<T>(
          std::min<int64_t>(job_.limit - samples_[sample].counts, PixelProgram::max_steps_in_slot));
    };
    const auto release = [&](int lane) {
      store(writes, in_lane[lane], lane);
      samples_[in_lane[lane]].counts += static_cast<int64_t>(steps[lane]);
    };

    int lanes = 0;
    while (lanes < width && !waiting.empty()) admit(lanes++);
    std::array<int, width> leavers{};
    for (unsigned trip = 1; lanes > 0; ++trip) {
      cpu::count_work(cpu::Work::instruction, lanes * std::ssize(routine.steps));
      cpu::run_steps(routine.steps, batch_, lanes);
      if (trip % PixelProgram::steps_per_watch == 1) throw_if_stopped(stop_);
      if (trip % PixelProgram::steps_per_watch == 0 && move == 0)
        cpu::run_steps(rows_.watch.steps, batch_, lanes);
      int count = cpu::find_leavers(batch_.row(typed::next_slot), steps, allowed_, move, lanes,
                                    leavers.data());
      while (count-- > 0) {
        const int lane = leavers[count];
        release(lane);
        enqueue(in_lane[lane]);
        if (waiting.empty() && lane != --lanes) {
          // The last lane fills the gap, so that the vectors stay full.
          release(lanes);
          waiting.push_back(in_lane[lanes]);
        }
        if (!waiting.empty()) admit(lane);
      }
    }
  }

  void report(size_t index) {
    Sample& sample = samples_[index];
    const T* const values = state(index);
    const int64_t count = sample.counts;
    for_each_channel([&](int slot, auto& value) { value = values[slot]; }, program_.channels,
                     sample);
    const T fate = values[typed::next_slot];
    sample.counts = fate == typed::fate_ended    ? count
                    : fate == typed::fate_inside ? count_inside
                    : fate == typed::fate_lost   ? count_pending
                                                 : count_at_limit;
  }

  const Job& job_;
  const PixelProgram& program_;
  const cpu::RowProgram rows_;
  std::span<Sample> samples_;
  const std::stop_token& stop_;
  std::vector<Row> memory_;
  std::vector<T> states_;
  cpu::Batch<T> batch_;
  T* allowed_;  // For each lane, the steps after which it must leave.
  std::vector<std::vector<size_t>> queues_;
  std::shared_ptr<const typed::TypedReference::Tables<T>> tables_;
};

}  // namespace

void interpret(const Job& job, std::span<Sample> samples, const std::stop_token& stop) {
  const auto run = [&](auto interpreter) {
    [[maybe_unused]] const cpu::DenormalsFlushed flushed;
    interpreter.run();
  };
  if (job.arithmetic.doubles) return run(Interpreter<double>(job, samples, stop));
  run(Interpreter<float>(job, samples, stop));
}

}  // namespace mscope
