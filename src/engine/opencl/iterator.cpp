#include "engine/opencl/iterator.h"

#include <utility>

#include "engine/opencl/kernel_structs.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

Size samples_of(const Tile& tile) {
  return {divide_up(tile.rect.width, tile.stride), divide_up(tile.rect.height, tile.stride)};
}

template <class Structs>
typename Structs::PeriodMap describe_map(const Job& job) {
  using real = typename Structs::real;
  const ReturnMap* const map = job.usable_return_map();
  if (map == nullptr) return {};
  const ComplexExp inverse = ComplexExp(1.0, 0.0) / map->scale;
  const auto [k1, k2, k3, k4] = map->bends;
  return {.centre = map->centre,
          .gain = (map->gain * FloatExp(1, job.exponent)).to_double(),
          .bends = {k1, k2, k3, k4},
          .inverse_scale = std::complex(inverse.re, inverse.im),
          .cycle_tolerance = static_cast<real>(job.shortcuts ? map->cycle_tolerance : 0),
          .escape_size = ReturnMap::escape_size,
          .inverse_exponent = short_exponent(inverse.exponent),
          .period = static_cast<int32_t>(map->period)};
}

template <class Structs>
typename Structs::Launch describe(const Job& job, const Tile& tile) {
  using real = typename Structs::real;
  const Rect& rect = tile.rect;
  const auto [c_across, c_down] = job.c_tangents();
  return {.centre = job.centre,
          .across = job.across,
          .down = job.down,
          .c = job.c,
          .dc_axis = job.dc_axis,
          .c_tangents = {c_across, c_down},
          .down_over_across = job.down / job.across,
          .map = describe_map<Structs>(job),
          .limit = job.limit,
          .first_x = static_cast<real>(job.first.x),
          .first_y = static_cast<real>(job.first.y),
          .cycle_tolerance = static_cast<real>(job.cycle_tolerance),
          .pattern = static_cast<int32_t>(job.traces.pattern),
          .stripes = job.traces.stripes,
          .finds_period = job.traces.period,
          .left = rect.x,
          .top = rect.y,
          .right = rect.x + rect.width,
          .bottom = rect.y + rect.height,
          .columns = samples_of(tile).width,
          .rows = samples_of(tile).height,
          .level = std::countr_zero(static_cast<unsigned>(tile.stride)),
          .julia = job.julia,
          .shortcuts = job.shortcuts,
          .hands_off = job.hands_off,
          .exponent = job.exponent,
          .dc_exponent = job.dc_exponent,
          .first_node = job.reference ? job.reference->first_node : 0};
}

}  // namespace

Iterator::Iterator(Launcher& launcher)
    : launcher_(launcher),
      unfinished_(launcher.session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                  2 * sizeof(uint32_t), std::array<uint32_t, 2>{}.data()) {}

template <class Structs>
double Iterator::launch(const Job& job, const Pass& pass, const DeviceFrame& frame) {
  typename Structs::Launch launch = describe<Structs>(job, pass.tile);
  launch.done = pass.done;
  launch.budget = pass.budget;
  launch.frame_width = frame.size.width;
  launch.unfinished_before = unfinished_before_[0];

  const Method method = job.arithmetic.method;
  const Variant variant = variant_for(job);
  const Size samples = samples_of(pass.tile);
  const auto states = [&](size_t count, int which = 0) {
    return states_.at(which).reserve(launcher_.session, count * state_bytes(variant));
  };
  const size_t padded = Size{samples.width + 15, samples.height}.area();
  const auto start = [&](const char* name, Size group, Size items, const auto&... more) {
    launcher_.start(launcher_.programs.kernel(name, group, variant), items, launch, frame,
                    unfinished_, more...);
  };
  const Size group = launcher_.programs.abilities().group;
  const bool is_last = pass.done + pass.budget >= job.limit;
  const bool first = pass.number == 0;
  const Size items = first ? samples : Size{group.width, divide_up(pass.paused, group.width)};

  if (method == Method::textbook) {
    start("textbook", group, samples);
  } else if (job.typed) {
    const size_t most_paused = is_last && method == Method::direct ? 1
                               : first                             ? samples.area()
                                                                   : pass.paused;
    const cl::Buffer paused = states(most_paused, pass.number % 2);
    start("typed", group, items, paused, states(1, 1 - pass.number % 2), pass.paused,
          typed_.arguments.get(), typed_.tables[0].get(), typed_.tables[1].get(),
          typed_.tables[2].get(), typed_.lost.get(), cl_int{pass.only_lost});
  } else if (method != Method::direct) {
    const int count = first ? static_cast<int>(samples.area()) : pass.paused;
    const cl::Buffer paused = states(count, pass.number % 2);
    const typename Structs::Lists lists{.resumed = pass.paused,
                                        .resumed_front = pass.paused - pass.paused_at_back,
                                        .resumed_gap = pass.started - pass.paused,
                                        .last_place = count - 1,
                                        .back_before = unfinished_before_[1]};
    start(method == Method::extended ? "perturbed_extended" : "perturbed", group, items, paused,
          states(1, 1 - pass.number % 2), lists, reference_.orbit[0].get(),
          reference_.orbit[1].get(), reference_.orbit[2].get(), reference_.steps_per_buffer,
          reference_.nodes.get(), reference_.start_values.get(), reference_.roots.get());
  } else if (!packs_pixels(job)) {
    start("direct_vector", {4, 2}, {divide_up(samples.width, 16), samples.height},
          states(is_last && pass.number == 0 ? 16 : padded));
  } else if (pass.number == 0) {
    start("direct", group, samples, states(is_last ? 1 : samples.area()));
  } else {
    start("direct_resumed", {256, 1}, {pass.paused, 1},
          states(is_last ? 1 : pass.paused, pass.number % 2), states(0, 1 - pass.number % 2),
          pass.paused);
  }
  return launcher_.wait();
}

bool Iterator::packs_pixels(const Job& job) const {
  return job.arithmetic.needs_reference() || job.traces.any() || job.typed ||
         launcher_.programs.abilities().lanes == 1;
}

void Iterator::count_paused(const Job& job, Pass& pass) {
  const Method method = job.arithmetic.method;
  const auto before = unfinished_before_;
  if (method != Method::textbook &&
      (method != Method::direct || pass.done + pass.budget < job.limit)) {
    launcher_.session.queue.enqueueReadBuffer(unfinished_, CL_TRUE, 0, sizeof unfinished_before_,
                                              unfinished_before_.data());
  }
  pass.started = pass.number == 0 ? static_cast<int>(samples_of(pass.tile).area()) : pass.paused;
  pass.paused_at_back = static_cast<int>(unfinished_before_[1] - before[1]);
  pass.paused = static_cast<int>(unfinished_before_[0] - before[0]) + pass.paused_at_back;
}

size_t Iterator::most_states(const Variant& variant) const {
  const MemoryBudget& memory = *launcher_.session.memory;
  // The two buffers leave most of the budget to frames, and to other engines on the device.
  const size_t room =
      std::min(memory.total() / 4, memory.left() + states_[0].capacity() + states_[1].capacity());
  // This is enough for a 4K picture to be one slice, which waits for its slowest pixels only once.
  constexpr size_t enough = 9'000'000;
  return std::min(std::min(room / 2, launcher_.session.largest_buffer) / state_bytes(variant),
                  enough);
}

void Iterator::release_memory() {
  let_go(states_);
  let_go(reference_);
  let_go(typed_);
}

std::vector<kernel::Sample> Iterator::compute(const Job& job, const Request& request,
                                              const DeviceFrame& frame,
                                              const std::stop_token& stop) {
  const Tile& tile = request.tile;
  const Arithmetic arithmetic = job.arithmetic;
  const bool may_lose = job.typed && arithmetic.needs_reference();
  if (job.typed) {
    typed_.update(launcher_.session, job);
  } else if (arithmetic.needs_reference()) {
    reference_.update(launcher_.session, job);
  }
  const Variant variant = variant_for(job);
  if (std::exchange(sized_variant_, variant) != variant) sizers_.clear();
  LaunchSizer& sizer = sizers_
                           .try_emplace(arithmetic.method, launcher_.session.facts, arithmetic,
                                        variant, packs_pixels(job))
                           .first->second;
  const Size samples = samples_of(tile);
  const size_t most_samples = most_states(variant) / (samples.width + 15) * samples.width;

  std::vector<kernel::Sample> lost;
  for (int row = 0; row < samples.height;) {
    const LaunchSizer::Slice slice =
        sizer.first_launch({samples.width, samples.height - row}, job.limit, most_samples);
    Pass pass{.tile = tile,
              .budget = std::min(slice.budget, request.most_budget),
              .only_lost = request.only_lost};
    pass.tile.rect.y += row * tile.stride;
    pass.tile.rect.height =
        std::min(slice.rows * tile.stride, tile.rect.height - row * tile.stride);
    if (may_lose) typed_.expect_losses(launcher_.session, samples_of(pass.tile).area());
    for (;;) {
      throw_if_stopped(stop);
      const double milliseconds = kernel::with_structs_of(
          variant, [&]<class Structs>(Structs) { return launch<Structs>(job, pass, frame); });
      if (pass.done == 0) sizer.note_first_launch(milliseconds);
      count_paused(job, pass);
      if (pass.paused == 0) break;
      ++pass.number;
      pass.done += pass.budget;
      pass.budget = sizer.next_budget(pass.budget, milliseconds, 1.0 * pass.paused / pass.started);
    }
    if (may_lose) typed_.take_losses(launcher_.session, frame.size.width, lost);
    row += slice.rows;
  }
  return lost;
}

void Iterator::store(const Job& job, const Tile& tile, const DeviceFrame& frame,
                     std::span<const kernel::Sample> repaired) {
  const Variant variant = variant_for(job);
  constexpr size_t piece = 1 << 16;
  for (size_t first = 0; first < repaired.size(); first += piece) {
    const auto samples = repaired.subspan(first, std::min(piece, repaired.size() - first));
    const cl::Buffer& buffer = states_[0].reserve(launcher_.session, samples.size_bytes());
    launcher_.session.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, samples.size_bytes(),
                                               samples.data());
    kernel::with_structs_of(variant, [&]<class Structs>(Structs) {
      typename Structs::Launch launch = describe<Structs>(job, tile);
      launch.frame_width = frame.size.width;
      const auto count = static_cast<int>(samples.size());
      launcher_.start(launcher_.programs.kernel("store_samples", {64, 1}, variant), {count, 1},
                      launch, frame, unfinished_, buffer, count);
    });
    launcher_.wait();
  }
}

}  // namespace mscope
