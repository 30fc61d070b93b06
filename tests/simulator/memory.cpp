// Buffers and images, within the device's limits.

#include "tests/simulator/entry.h"

namespace simulator {

namespace {

std::shared_ptr<Memory> reserve(const std::shared_ptr<Context>& context, size_t bytes) {
  Device& device = *context->device;
  if (bytes > device.config->allocation_mb << 20) {
    violation("an allocation beyond the device's largest", CL_INVALID_BUFFER_SIZE);
  }
  auto memory = make_in<Memory>(context);
  memory->bytes = bytes;
  device.allocated += bytes;
  if (!device.config->allocates_lazily) memory->make_resident();
  if (device.allocated > device.config->memory_mb << 20) {
    violation("more memory than the device has", CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  return memory;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int*) {
  const std::shared_ptr<Memory> buffer = reserve(get<Context>(context), bytes);
  cl_int error = CL_SUCCESS;
  buffer->real = pocl().calls->clCreateBuffer(pocl().context, flags, bytes, host, &error);
  check(error, "clCreateBuffer");
  return publish<cl_mem>(buffer);
}

cl_int release_memory(cl_mem handle) {
  const std::shared_ptr<Memory> memory = get<Memory>(handle);
  const bool last = memory->references == 1;
  release_object(handle);
  if (last && memory->texture != 0) check_texture(*memory);
  return CL_SUCCESS;
}

cl_int get_memory_info(cl_mem handle, cl_mem_info name, size_t room, void* value, size_t* size) {
  return pocl().calls->clGetMemObjectInfo(get<Memory>(handle)->real, name, room, value, size);
}

cl_int get_image_formats(cl_context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                         cl_image_format* formats, cl_uint* count) {
  return pocl().calls->clGetSupportedImageFormats(pocl().context, flags, type, room, formats,
                                                  count);
}

/// One command on a queue. end() adds its time to the queue, and waits if the command is blocking.
class Command {
 public:
  explicit Command(cl_command_queue queue) : queue_(get<Queue>(queue)) {}

  cl_command_queue queue() const { return queue_->real; }

  cl_mem real(cl_mem handle) const {
    const std::shared_ptr<Memory> memory = get<Memory>(handle);
    if (memory->context != queue_->context)
      violation("memory of another context", CL_INVALID_CONTEXT);
    memory->make_resident();
    return memory->real;
  }

  cl_int end(cl_int code, cl_bool blocks, cl_event* event) {
    check(code, "a transfer");
    pocl().calls->clFinish(queue());
    complete(queue_, start_, event);
    if (blocks == CL_TRUE) wait_for(*queue_);
    return CL_SUCCESS;
  }

 private:
  std::shared_ptr<Queue> queue_;
  Clock::time_point start_ = Clock::now();
};

/// Forwards a transfer or a copy to PoCL. `Values` are the types of the plain arguments that come
/// between the call's buffers and its event list.
template <auto call, class... Values>
struct Forward {
  static cl_int transfer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, Values... values,
                         cl_uint, const cl_event*, cl_event* event) {
    Command command(queue);
    const cl_int code = (pocl().calls->*call)(command.queue(), command.real(buffer), CL_TRUE,
                                              values..., 0, nullptr, nullptr);
    return command.end(code, blocks, event);
  }

  static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, Values... values, cl_uint,
                     const cl_event*, cl_event* event) {
    Command command(queue);
    const cl_int code = (pocl().calls->*call)(command.queue(), command.real(from), command.real(to),
                                              values..., 0, nullptr, nullptr);
    return command.end(code, CL_FALSE, event);
  }
};

template <auto call, class... More>
using ForwardRange = Forward<call, size_t, size_t, More...>;
template <auto call, class... More>
using ForwardRect = Forward<call, const size_t*, const size_t*, const size_t*, size_t, size_t,
                            size_t, size_t, More...>;

cl_int fill(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
            size_t offset, size_t bytes, cl_uint, const cl_event*, cl_event* event) {
  Command command(queue);
  return command.end(
      pocl().calls->clEnqueueFillBuffer(command.queue(), command.real(buffer), pattern,
                                        pattern_size, offset, bytes, 0, nullptr, nullptr),
      CL_FALSE, event);
}

void* map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
          size_t bytes, cl_uint, const cl_event*, cl_event* event, cl_int*) {
  Command command(queue);
  cl_int error = CL_SUCCESS;
  void* pointer =
      pocl().calls->clEnqueueMapBuffer(command.queue(), command.real(buffer), CL_TRUE, flags,
                                       offset, bytes, 0, nullptr, nullptr, &error);
  command.end(error, blocks, event);
  return pointer;
}

cl_int unmap(cl_command_queue queue, cl_mem buffer, void* pointer, cl_uint, const cl_event*,
             cl_event* event) {
  Command command(queue);
  return command.end(pocl().calls->clEnqueueUnmapMemObject(command.queue(), command.real(buffer),
                                                           pointer, 0, nullptr, nullptr),
                     CL_FALSE, event);
}

using Table = cl_icd_dispatch;
constexpr auto read_range = ForwardRange<&Table::clEnqueueReadBuffer, void*>::transfer;
constexpr auto write_range = ForwardRange<&Table::clEnqueueWriteBuffer, const void*>::transfer;
constexpr auto copy_range = ForwardRange<&Table::clEnqueueCopyBuffer, size_t>::copy;
constexpr auto read_rect = ForwardRect<&Table::clEnqueueReadBufferRect, void*>::transfer;
constexpr auto write_rect = ForwardRect<&Table::clEnqueueWriteBufferRect, const void*>::transfer;
constexpr auto copy_rect = ForwardRect<&Table::clEnqueueCopyBufferRect>::copy;

}  // namespace

void Memory::make_resident() {
  if (resident) return;
  const uint64_t available = device->config->available_mb << 20;
  if (available != 0 && device->resident + bytes > available) {
    report("refused", std::to_string(bytes));
    throw Refusal{CL_MEM_OBJECT_ALLOCATION_FAILURE};
  }
  device->resident += bytes;
  resident = true;
}

Memory::~Memory() {
  device->allocated -= bytes;
  if (resident) device->resident -= bytes;
  if (real != nullptr) pocl().calls->clReleaseMemObject(real);
  if (gl_memory != 0) delete_own_texture(*this);
}

std::shared_ptr<Memory> make_image(const std::shared_ptr<Context>& context, size_t width,
                                   size_t height) {
  const DeviceConfig& device = *context->device->config;
  if (!device.images) violation("an image on a device without images");
  if (std::max(width, height) > device.image_side)
    violation("an image beyond the device's largest", CL_INVALID_IMAGE_SIZE);
  std::shared_ptr<Memory> image = reserve(context, width * height * 4);
  image->width = width;
  image->height = height;
  // Real drivers often expose the texture as BGRA, so this does too. A kernel then gets the right
  // colours only through write_imagef.
  const cl_image_format format{CL_BGRA, CL_UNORM_INT8};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int error = CL_SUCCESS;
  image->real = pocl().calls->clCreateImage(pocl().context, CL_MEM_READ_WRITE, &format, &shape,
                                            nullptr, &error);
  check(error, "clCreateImage");
  return image;
}

void add_memory_calls(cl_icd_dispatch& table) {
  SIMULATE(clCreateBuffer, create_buffer);
  SIMULATE(clReleaseMemObject, release_memory);
  SIMULATE(clGetMemObjectInfo, get_memory_info);
  SIMULATE(clGetSupportedImageFormats, get_image_formats);
  SIMULATE(clEnqueueReadBuffer, read_range);
  SIMULATE(clEnqueueWriteBuffer, write_range);
  SIMULATE(clEnqueueReadBufferRect, read_rect);
  SIMULATE(clEnqueueWriteBufferRect, write_rect);
  SIMULATE(clEnqueueCopyBuffer, copy_range);
  SIMULATE(clEnqueueCopyBufferRect, copy_rect);
  SIMULATE(clEnqueueFillBuffer, fill);
  SIMULATE(clEnqueueMapBuffer, map);
  SIMULATE(clEnqueueUnmapMemObject, unmap);
}

}  // namespace simulator
