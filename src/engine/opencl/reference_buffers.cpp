#include "engine/opencl/reference_buffers.h"

#include <fmt/format.h>

#include <cfloat>

#include "engine/opencl/kernel_structs.h"
#include "fractal/orbit/reference.h"
#include "fractal/skip/skip_tree_builder.h"

namespace mscope {

namespace {

/// Without an extended exponent, the exponent is multiplied in. It is capped so that the value
/// stays finite. That is harmless: a node with so large a coefficient is valid only for differences
/// that are 0 in this number type.
std::complex<double> mantissa_for(const Job& job, ComplexExp number) {
  const int64_t largest = (job.arithmetic.doubles ? DBL_MAX_EXP : FLT_MAX_EXP) - 3;
  const bool extended = job.arithmetic.method == Method::extended;
  const double scale = extended ? 1 : power_of_two(std::min(number.exponent, largest));
  return {number.re * scale, number.im * scale};
}

int32_t exponent_for(const Job& job, ComplexExp number) {
  return job.arithmetic.method == Method::extended ? short_exponent(number.exponent) : 0;
}

template <class Structs>
typename Structs::QuadraticNode to_device(const SkipNode& node, const QuadraticSkip& skip,
                                          const Job& job) {
  const auto [c, d] = skip.bends(node.w_limit);
  const std::complex<double> a = mantissa_for(job, skip.a);
  return {.links = {node.w_limit, node.dc_limit, node.length, node.next},
          .z = mantissa_for(job, node.z),
          .z_exponent = exponent_for(job, node.z),
          .quiet_limit = node.quiet_limit,
          .a = a,
          .b = mantissa_for(job, skip.b),
          .ac = a * c,
          .ad = a * d,
          .a_exponent = exponent_for(job, skip.a),
          .b_exponent = exponent_for(job, skip.b),
          .start = node.start,
          .orbit_end = node.orbit_end};
}

template <class Structs>
typename Structs::GeneralNode to_device(const SkipNode& node, const GeneralSkip& skip,
                                        const Job& job) {
  const ScaledSkip scaled(skip, node.w_limit, job.dc_axis);
  return {.links = {node.w_limit, node.dc_limit, node.length, node.next},
          .z = mantissa_for(job, node.z),
          .z_exponent = exponent_for(job, node.z),
          .quiet_limit = node.quiet_limit,
          .phase = skip.phase,
          .start = node.start,
          .unfolded_w_limit = skip.unfolded_w_limit,
          .unfolded_dc_limit = skip.unfolded_dc_limit,
          .a_exponent = scaled.a_exponent,
          .b_exponent = scaled.b_exponent,
          .first_value = skip.first_value,
          .orbit_end = node.orbit_end,
          .a = scaled.a,
          .b = scaled.b,
          .along_x = scaled.along_x,
          .along_y = scaled.along_y,
          .along_xx = scaled.along_xx,
          .along_yy = scaled.along_yy};
}

/// A buffer of `count` values, each made by `value_at` in turn. They are sent in pieces, so that a
/// long orbit needs no second copy on the host.
template <class ValueAt>
GrowingBuffer upload_each(const ClSession& session, size_t count, const ValueAt& value_at) {
  using Value = decltype(value_at(0));
  GrowingBuffer buffer;
  // OpenCL has no empty buffers.
  buffer.reserve(session, std::max<size_t>(count, 1) * sizeof(Value), CL_MEM_READ_ONLY);
  std::vector<Value> piece(std::min(count, (size_t{4} << 20) / sizeof(Value)));
  for (size_t first = 0; first < count; first += piece.size()) {
    const size_t length = std::min(piece.size(), count - first);
    for (size_t i = 0; i < length; ++i) piece[i] = value_at(first + i);
    session.queue.enqueueWriteBuffer(buffer.get(), CL_TRUE, first * sizeof(Value),
                                     length * sizeof(Value), piece.data());
    DriverCall::note_progress();
  }
  return buffer;
}

}  // namespace

template <class Structs>
void ReferenceBuffers::upload_orbit(const ClSession& session, const Reference& reference) {
  // The overlap is longer than any leaf, and than any block of a far pixel's steps. Kernels also
  // read the rest of the rounds of steps in which those begin and end.
  const size_t overlap = skips::max_leaf(INT32_MAX) + 2 * Formula::max_phases;
  const size_t stride = reference.values_per_step;
  const size_t step_bytes = stride * sizeof(typename Structs::Complex);
  const size_t steps = reference.value_count() / stride + Formula::max_phases;
  const size_t most =
      std::clamp<size_t>(session.largest_buffer / step_bytes, 2 * overlap, INT32_MAX);
  const size_t spacing = most - overlap;
  const size_t room = std::min(orbit.size() * spacing * step_bytes, session.memory->left());
  if (steps * step_bytes > room) {
    throw TooLargeForDevice(
        fmt::format("the reference orbit needs {} MB, and this device allows {} MB; use the native "
                    "engine or a lower iteration limit",
                    divide_up<size_t>(steps * step_bytes, 1 << 20), room >> 20),
        "clCreateBuffer", CL_INVALID_BUFFER_SIZE, session.facts.name);
  }
  steps_per_buffer = static_cast<int32_t>(spacing);
  std::array<std::complex<double>, 4096> values;
  for (size_t part = 0; part < orbit.size(); ++part) {
    const size_t first = std::min(part * spacing, steps);
    orbit.at(part) = upload_each(session, std::min(most, steps - first) * stride, [&](size_t i) {
      if (i % values.size() == 0) reference.read_values(first * stride + i, values);
      return typename Structs::Complex(values[i % values.size()]);
    });
  }
}

template <class Structs>
void ReferenceBuffers::upload(const ClSession& session, const Job& job) {
  const Reference& reference = *job.reference;
  const SkipTree& tree = reference.tree;
  upload_orbit<Structs>(session, reference);
  const auto upload_nodes = [&](const auto& skips) {
    return upload_each(session, tree.nodes.size(),
                       [&](size_t i) { return to_device<Structs>(tree.nodes[i], skips[i], job); });
  };
  nodes = tree.general.empty() ? upload_nodes(tree.quadratic) : upload_nodes(tree.general);
  start_values =
      upload_each(session, job.arithmetic.method == Method::extended ? tree.start_values.size() : 0,
                  [&](size_t i) {
                    const auto& [re, im] = tree.start_values[i];
                    return typename Structs::WideParts{
                        static_cast<typename Structs::Number>(re.mantissa),
                        static_cast<typename Structs::Number>(im.mantissa),
                        short_exponent(re.exponent), short_exponent(im.exponent)};
                  });
  roots = upload_each(session, reference.roots.size(), [&](size_t i) {
    const SkipNode& root = tree.nodes[reference.roots[i]];
    return typename Structs::Root{reference.roots[i], root.start, root.orbit_end};
  });
}

void ReferenceBuffers::update(const ClSession& session, const Job& job) {
  if (reference_.lock() == job.reference && arithmetic_ == job.arithmetic &&
      dc_axis_ == job.dc_axis)
    return;
  let_go(*this);
  kernel::with_structs_of(variant_for(job),
                          [&]<class Structs>(Structs) { upload<Structs>(session, job); });
  reference_ = job.reference;
  arithmetic_ = job.arithmetic;
  dc_axis_ = job.dc_axis;
}

}  // namespace mscope
