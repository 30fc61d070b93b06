#include "engine/opencl/typed_buffers.h"

#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/reference.h"
#include "fractal/program/typed_job.h"

namespace mscope {

template <class T>
void TypedBuffers::send(const ClSession& session, const Job& job) {
  const auto write = [&](GrowingBuffer& buffer, const std::vector<T>& values) {
    // OpenCL has no empty buffers.
    buffer.reserve(session, std::max<size_t>(values.size(), 4) * sizeof(T), CL_MEM_READ_ONLY);
    if (!values.empty())
      session.queue.enqueueWriteBuffer(buffer.get(), CL_TRUE, 0, values.size() * sizeof(T),
                                       values.data());
  };
  const std::vector<double> values = typed::arguments_of(job);
  write(arguments, {values.begin(), values.end()});
  if (!job.arithmetic.needs_reference()) return;
  const auto packed = job.reference->typed->tables_for<T>(typed::program_of(job));
  if (sent_tables_.lock() == packed) return;
  sent_tables_.reset();
  for (size_t k = 0; k < tables.size(); ++k) write(tables.at(k), packed->at(k));
  sent_tables_ = packed;
}

void TypedBuffers::update(const ClSession& session, const Job& job) {
  job.arithmetic.doubles ? send<double>(session, job) : send<float>(session, job);
}

void TypedBuffers::expect_losses(const ClSession& session, size_t samples) {
  constexpr uint32_t none = 0;
  session.queue.enqueueWriteBuffer(lost.reserve(session, (samples + 1) * sizeof none), CL_TRUE, 0,
                                   sizeof none, &none);
}

void TypedBuffers::take_losses(const ClSession& session, int frame_width,
                               std::vector<kernel::Sample>& samples) const {
  uint32_t count = 0;
  session.queue.enqueueReadBuffer(lost.get(), CL_TRUE, 0, sizeof count, &count);
  if (count == 0) return;
  std::vector<int32_t> pixels(count);
  session.queue.enqueueReadBuffer(lost.get(), CL_TRUE, sizeof count, count * sizeof(int32_t),
                                  pixels.data());
  // They arrive in any order, and a picture must not depend on that.
  std::ranges::sort(pixels);
  for (const int32_t pixel : pixels) samples.push_back({pixel % frame_width, pixel / frame_width});
}

}  // namespace mscope
