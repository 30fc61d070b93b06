#include "engine/opencl/reference_buffers.h"

#include <fmt/format.h>

#include <limits>

#include "engine/opencl/kernel_structs.h"
#include "fractal/orbit/reference.h"
#include "fractal/skip/skip_tree_builder.h"

namespace mscope {

namespace {

/// Without `extended`, the exponent is multiplied in. It is capped so that the value stays finite.
/// That is harmless: a node with so large a coefficient is valid only for differences that are 0 in
/// this number type.
template <class Real>
void convert(ComplexExp number, bool extended, std::complex<Real>& mantissa, int32_t& exponent) {
  const int64_t largest = std::numeric_limits<Real>::max_exponent - 3;
  const double scale = extended ? 1 : power_of_two(std::min(number.exponent, largest));
  mantissa = {static_cast<Real>(number.re * scale), static_cast<Real>(number.im * scale)};
  exponent = extended ? short_exponent(number.exponent) : 0;
}

template <class Real>
kernel::QuadraticNode<Real> to_device(const SkipNode& node, const QuadraticSkip& skip,
                                      const Job& job) {
  const bool extended = job.arithmetic.method == Method::extended;
  const auto [c, d] = skip.bends(node.w_limit);
  kernel::QuadraticNode<Real> result{
      node.w_limit,          node.dc_limit,         node.length, node.next,  {},
      std::complex<Real>(c), std::complex<Real>(d), {},          node.start, node.orbit_end};
  const std::array numbers{node.z, skip.a, skip.b};
  for (size_t i = 0; i < numbers.size(); ++i) {
    convert(numbers[i], extended, result.mantissas[i], result.exponents[i]);
  }
  return result;
}

template <class Real>
kernel::GeneralNode<Real> to_device(const SkipNode& node, const GeneralSkip& skip, const Job& job) {
  const bool extended = job.arithmetic.method == Method::extended;
  const auto matrix = [](const std::array<double, 4>& entries) {
    std::array<Real, 4> result{};
    std::ranges::transform(entries, result.begin(), [](double x) { return static_cast<Real>(x); });
    return result;
  };
  const ScaledSkip scaled(skip, job.dc_axis);
  kernel::GeneralNode<Real> result{matrix(scaled.a),
                                   matrix(scaled.along_x),
                                   matrix(scaled.along_y),
                                   matrix(scaled.b),
                                   node.w_limit,
                                   node.dc_limit,
                                   node.length,
                                   node.next,
                                   {},
                                   0,
                                   scaled.a_exponent,
                                   scaled.b_exponent,
                                   scaled.bend_exponent,
                                   node.start,
                                   node.orbit_end,
                                   skip.phase,
                                   skip.first_value};
  convert(node.z, extended, result.z, result.z_exponent);
  return result;
}

void require_room(const ClSession& session, size_t bytes, size_t room) {
  if (bytes <= room) return;
  throw TooLargeForDevice(
      fmt::format("the reference orbit needs {} MB, and this device allows {} MB; use the native "
                  "engine or a lower iteration limit",
                  divide_up<size_t>(bytes, 1 << 20), room >> 20),
      "clCreateBuffer", CL_INVALID_BUFFER_SIZE, session.facts.name);
}

/// A buffer of `count` values, each made by `value_at` in turn. They are sent in pieces, so that a
/// long orbit needs no second copy on the host.
template <class ValueAt>
cl::Buffer upload_each(const ClSession& session, size_t count, const ValueAt& value_at) {
  using Value = decltype(value_at(0));
  require_room(session, count * sizeof(Value), session.largest_buffer);
  // OpenCL has no empty buffers.
  const cl::Buffer buffer(session.context, CL_MEM_READ_ONLY,
                          std::max<size_t>(count, 1) * sizeof(Value));
  std::vector<Value> piece(std::min(count, (size_t{4} << 20) / sizeof(Value)));
  for (size_t first = 0; first < count; first += piece.size()) {
    const size_t length = std::min(piece.size(), count - first);
    for (size_t i = 0; i < length; ++i) piece[i] = value_at(first + i);
    session.queue.enqueueWriteBuffer(buffer, CL_TRUE, first * sizeof(Value), length * sizeof(Value),
                                     piece.data());
    DriverCall::note_progress();
  }
  return buffer;
}

}  // namespace

template <class Real>
void ReferenceBuffers::upload_orbit(const ClSession& session, const Reference& reference) {
  // The overlap is longer than any leaf, and than any block of a far pixel's steps.
  const size_t overlap = skips::max_leaf(INT32_MAX) + 1;
  const size_t stride = reference.values_per_step;
  const size_t step_bytes = stride * sizeof(std::complex<Real>);
  const size_t steps = reference.value_count() / stride;
  const size_t most =
      std::clamp<size_t>(session.largest_buffer / step_bytes, 2 * overlap, INT32_MAX);
  const size_t spacing = most - overlap;
  require_room(session, steps * step_bytes, orbit.size() * spacing * step_bytes);
  steps_per_buffer = static_cast<int32_t>(spacing);
  std::array<std::complex<double>, 4096> values;
  for (size_t part = 0; part < orbit.size(); ++part) {
    const size_t first = std::min(part * spacing, steps);
    orbit.at(part) = upload_each(session, std::min(most, steps - first) * stride, [&](size_t i) {
      if (i % values.size() == 0) reference.read_values(first * stride + i, values);
      return std::complex<Real>(values[i % values.size()]);
    });
  }
}

template <class Real>
void ReferenceBuffers::upload(const ClSession& session, const Job& job) {
  const Reference& reference = *job.reference;
  const SkipTree& tree = reference.tree;
  upload_orbit<Real>(session, reference);
  const auto upload_nodes = [&](const auto& skips) {
    return upload_each(session, tree.nodes.size(),
                       [&](size_t i) { return to_device<Real>(tree.nodes[i], skips[i], job); });
  };
  nodes = tree.general.empty() ? upload_nodes(tree.quadratic) : upload_nodes(tree.general);
  start_values =
      upload_each(session, job.arithmetic.method == Method::extended ? tree.start_values.size() : 0,
                  [&](size_t i) {
                    const auto& [re, im] = tree.start_values[i];
                    return kernel::WideParts<Real>{
                        static_cast<Real>(re.mantissa), static_cast<Real>(im.mantissa),
                        short_exponent(re.exponent), short_exponent(im.exponent)};
                  });
  roots =
      upload_each(session, reference.roots.size(), [&](size_t i) { return reference.roots[i]; });
}

void ReferenceBuffers::update(const ClSession& session, const Job& job) {
  if (reference_.lock() == job.reference && arithmetic_ == job.arithmetic &&
      dc_axis_ == job.dc_axis)
    return;
  let_go(*this);
  if (job.arithmetic.doubles) {
    upload<double>(session, job);
  } else {
    upload<float>(session, job);
  }
  reference_ = job.reference;
  arithmetic_ = job.arithmetic;
  dc_axis_ = job.dc_axis;
}

}  // namespace mscope
