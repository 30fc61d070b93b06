#include "engine/orbit_stepper.h"

#include <fmt/format.h>

#include "embedded/orbit_source.h"
#include "engine/opencl/programs.h"
#include "fractal/orbit/long_stepper.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

namespace orbit_stages {

#include "kernels/orbit/structs.h"

/// In rising order, below 2^30, and 1 more than a multiple of 2^21. Their product holds any sum of
/// 2^25 products of words.
constexpr std::array<uint32_t, 3> primes{998'244'353, 1'004'535'809, 1'012'924'417};
constexpr int most_size_log = 21;
constexpr size_t channels = 2 * primes.size();
/// As OVERLAP in the kernels.
constexpr size_t window_overlap = 4;

uint64_t power(uint64_t base, uint64_t exponent, uint32_t p) {
  uint64_t result = 1;
  for (base %= p; exponent > 0; exponent /= 2, base = base * base % p) {
    if (exponent % 2 != 0) result = result * base % p;
  }
  return result;
}

uint64_t inverse_of(uint64_t x, uint32_t p) { return power(x, p - 2, p); }

uint64_t root_of_unity(size_t order, uint32_t p) {
  uint64_t not_a_square = 2;
  while (power(not_a_square, (p - 1) / 2, p) == 1) ++not_a_square;
  return power(not_a_square, (p - 1) / order, p);
}

Multiplier multiplier(uint64_t value, uint32_t p) {
  value %= p;
  return {static_cast<uint32_t>(value), static_cast<uint32_t>((value << 32) / p)};
}

Prime prime_for(uint32_t p, int size_log) {
  // Each round of Newton's method doubles the bits that are right.
  uint32_t inverse = 1;
  for (int round = 0; round < 5; ++round) inverse *= 2 - p * inverse;
  const uint64_t i = root_of_unity(4, p), scale = power(2, 31 - size_log, p);
  return {p,
          inverse,
          static_cast<uint32_t>(power(2, 31, p)),
          multiplier(1, p),
          multiplier(i, p),
          multiplier(scale, p),
          multiplier(scale * (p - i), p),
          {multiplier(inverse_of(primes[0], p), p), multiplier(inverse_of(primes[1], p), p)}};
}

/// For each prime, the roots of the blocks and then their inverses.
std::vector<Multiplier> roots_for(int size_log) {
  std::vector<Multiplier> roots;
  for (const uint32_t p : primes) {
    for (const bool inverts : {false, true}) {
      const size_t first = roots.size();
      roots.push_back(multiplier(1, p));
      for (size_t known = 1; known < size_t{1} << (size_log - 1); known *= 2) {
        const uint64_t root = root_of_unity(4 * known, p);
        const uint64_t factor = inverts ? inverse_of(root, p) : root;
        for (size_t j = 0; j < known; ++j)
          roots.push_back(multiplier(roots[first + j].value * factor, p));
      }
    }
  }
  return roots;
}

class Stepper final : public LongStepper {
 public:
  Stepper(const DeviceFacts& device, size_t most_group_size) : session_(device) {
    // Nothing reads the times of these launches, and taking them would slow each one.
    queue_ = cl::CommandQueue(session_.context, session_.device);
    const cl::Program program = build_program(session_, std::string(embedded::orbit_source()));
    const DriverCall call(device, DriverCall::Activity::compiling);
    const size_t most =
        std::min(most_group_size, session_.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
    const auto make = [&](Launch& launch, const char* name) {
      launch.kernel = cl::Kernel(program, name);
      launch.most_group_size = std::bit_floor(std::min(
          most, launch.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session_.device)));
      if (launch.most_group_size < 2 * window_overlap) fail("its work-groups are too small");
    };
    make(split_columns_, "split_columns");
    make(multiply_rows_, "multiply_rows");
    make(join_columns_, "join_columns");
    make(make_words_, "make_words");
    make(note_last_words_, "note_last_words");
  }
  ~Stepper() override { closing_.emplace(session_.facts); }

  std::string name() const override { return session_.facts.name; }

  void run(const StageProgram& program, LongState& state, int steps,
           std::vector<PartsExp>& values) override {
    const size_t words = state.words();
    size_t stages = 0;
    for (size_t step = 0; step < static_cast<size_t>(steps); ++step)
      stages += program.steps[(state.phase + step) % program.steps.size()].size();
    // The first pair is about z as it is now.
    std::vector<Note> notes(2 * (stages + 1));
    for (size_t part = 0; part < 2; ++part)
      notes[part].top = is_negative(state.registers[StageProgram::z][part]) ? 1 : 0;
    LongFixed flat;
    for (const LongComplex& number : state.registers) {
      for (const LongFixed& part : number) flat.insert(flat.end(), part.begin(), part.end());
    }

    int fault = 0;
    with_driver(session_.facts, [&] {
      // A driver may compile a kernel again for the size of its work-groups.
      const DriverCall call(session_.facts, plan_.words == static_cast<int>(words)
                                                ? DriverCall::Activity::computing
                                                : DriverCall::Activity::compiling);
      registers_.reserve(session_, 2 * words * (program.registers + 1) * sizeof(int32_t));
      upload(registers_, std::span(flat));
      upload(notes_, std::span(notes));
      upload(fault_, std::span(&fault, 1));
      prepare(words);
      const size_t z = launch_steps(program, state.phase, steps);
      download(registers_, std::span(flat).first(2 * words), 2 * words * z);
      download(notes_, std::span(notes));
      download(fault_, std::span(&fault, 1));
    });
    if (fault != 0) fail("it got a product wrong");

    const auto value_of = [&](const Note& note) {
      return approximate(std::to_array(note.leading), note.top / 2, words);
    };
    for (size_t i = 2; i < notes.size(); i += 2)
      values.push_back({value_of(notes[i]), value_of(notes[i + 1])});
    for (size_t part = 0; part < 2; ++part)
      std::copy_n(&flat[part * words], words, state.registers[StageProgram::z][part].begin());
    state.phase = (state.phase + steps) % program.steps.size();
  }

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
  struct Launch {
    cl::Kernel kernel;
    size_t most_group_size = 0;
    cl::NDRange all, group;
    cl_uint fixed_arguments = 0;

    /// Sets the shape, and the arguments that are the same in every launch.
    template <class... Arguments>
    void prepare(size_t groups, size_t group_size, size_t layers, const Arguments&... arguments) {
      group_size = std::min(group_size, most_group_size);
      all = {groups * group_size, layers};
      group = {group_size, 1};
      fixed_arguments = 0;
      (kernel.setArg(fixed_arguments++, arguments), ...);
    }
  };

  [[noreturn]] void fail(const std::string& reason) const {
    throw DeviceError(reason, "", 0, session_.facts.name);
  }

  template <class T>
  void upload(GrowingBuffer& buffer, std::span<T> values) {
    queue_.enqueueWriteBuffer(buffer.reserve(session_, values.size_bytes()), CL_TRUE, 0,
                              values.size_bytes(), values.data());
  }
  template <class T>
  void download(const GrowingBuffer& buffer, std::span<T> values, size_t first = 0) {
    queue_.enqueueReadBuffer(buffer.get(), CL_TRUE, first * sizeof(T), values.size_bytes(),
                             values.data());
  }

  void make_plan(size_t words) {
    const auto size_log = static_cast<int>(std::bit_width(2 * words - 1));
    // Even at two million digits, a tile fits in the 16 KB that the smallest devices have.
    const int row_log = (size_log + 1) / 2;
    const int tile_log = std::min({3, row_log, 11 - (size_log - row_log)});
    if (size_log > most_size_log) fail(fmt::format("{} words are too many for it", words));
    if (size_log != plan_.size_log) {
      const std::vector<Multiplier> roots = roots_for(size_log);
      upload(roots_, std::span(roots));
      residues_.reserve(session_, (2 * channels * sizeof(uint32_t)) << size_log);
    }
    plan_ = {static_cast<int>(words), size_log, row_log, tile_log, {}};
    for (size_t i = 0; i < primes.size(); ++i) plan_.primes[i] = prime_for(primes[i], size_log);
    upload(plan_buffer_, std::span(&plan_, 1));
  }

  void prepare(size_t words) {
    if (plan_.words != static_cast<int>(words)) make_plan(words);
    const size_t row = size_t{1} << plan_.row_log, rows = (size_t{1} << plan_.size_log) / row;
    const size_t tile = rows << plan_.tile_log, tiles = row >> plan_.tile_log;
    const size_t window = make_words_.most_group_size;
    const auto local_words = [](size_t count) { return cl::Local(count * sizeof(uint32_t)); };
    const cl::Buffer &plan = plan_buffer_.get(), &registers = registers_.get(),
                     &notes = notes_.get();
    const cl::Buffer &residues = residues_.get(), &roots = roots_.get();
    split_columns_.prepare(tiles, tile / 4, channels, plan, registers, notes, residues, roots,
                           local_words(tile));
    multiply_rows_.prepare(rows, row / 4, channels, plan, residues, roots, local_words(2 * row));
    join_columns_.prepare(tiles, tile / 4, channels, plan, residues, roots, local_words(tile));
    make_words_.prepare(divide_up(words, window - window_overlap), window, 2, plan, registers,
                        notes, residues, fault_.get(), local_words(5 * window + 1));
    note_last_words_.prepare(1, 8, 1, plan, registers, notes);
  }

  template <class... Arguments>
  void start(Launch& launch, const Arguments&... arguments) {
    [[maybe_unused]] cl_uint index = launch.fixed_arguments;
    (launch.kernel.setArg(index++, arguments), ...);
    queue_.enqueueNDRangeKernel(launch.kernel, cl::NullRange, launch.all, launch.group);
  }

  /// Returns the register that then holds z. It alternates with a spare one, since a work-group may
  /// still be reading the old z while another writes the new.
  int launch_steps(const StageProgram& program, size_t phase, int steps) {
    std::vector<Place> places(program.registers);
    for (int i = 0; i < program.registers; ++i) places[i].number = i;
    const auto reading = [&](const StageProgram::Operand& operand) {
      const auto& [re, im] = operand.folds;
      return Reading{places[operand.number], {re.absolute, im.absolute}, {re.negates, im.negates}};
    };
    Place newest = places[StageProgram::z];
    for (int step = 0; step < steps; ++step) {
      for (const auto& [a, b, result] : program.steps[(phase + step) % program.steps.size()]) {
        if (b) {
          start(split_columns_, reading(a), 0);
          if (a != *b) start(split_columns_, reading(*b), 1);
          start(multiply_rows_, a == *b ? 1 : 2);
          start(join_columns_);
        }
        const bool is_last = result == StageProgram::z;
        const Place place{is_last ? program.registers - places[result].number : result,
                          newest.note + 1};
        start(make_words_, Ending{b.has_value(), is_last, reading(a), newest, place});
        newest = places[result] = place;
      }
      // Some drivers start nothing until they are told to.
      if (step % 64 == 15) queue_.flush();
    }
    start(note_last_words_, newest);
    return newest.number;
  }

  /// A driver may hang as it releases the members below. This one comes first, so it outlives them.
  std::optional<DriverCall> closing_;
  ClSession session_;
  cl::CommandQueue queue_;
  Launch split_columns_, multiply_rows_, join_columns_, make_words_, note_last_words_;
  Plan plan_{};
  GrowingBuffer plan_buffer_, roots_, residues_, registers_, notes_, fault_;
};

}  // namespace orbit_stages

std::unique_ptr<LongStepper> make_orbit_stepper(const DeviceFacts& device, size_t most_group_size) {
  return with_driver(
      device, [&] { return std::make_unique<orbit_stages::Stepper>(device, most_group_size); });
}

void offer_for_orbits(ReferenceCache& references, const DeviceFacts& device) {
  if (device.type == DeviceType::cpu) return references.offer_device({}, {});
  references.offer_device(device.id, [device] { return make_orbit_stepper(device); });
}

}  // namespace mscope
