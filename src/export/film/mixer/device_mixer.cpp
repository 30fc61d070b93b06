#include "engine/opencl/opencl_engine.h"
#include "export/film/mixer/mixer.h"

namespace mscope {

namespace {

cl_int2 as_pair(int x, int y) { return {{x, y}}; }
cl_int2 as_pair(Size size) { return as_pair(size.width, size.height); }

class DeviceMixer final : public Mixer {
 public:
  DeviceMixer(OpenClEngine& engine, const FrameFormat& format)
      : engine_(engine),
        launcher_(engine.launcher()),
        session_(launcher_.session),
        format_(format),
        readback_(session_.context, session_.device) {
    sums_.reserve(session_, format.size.area() * sizeof(Light));
    for (Tray& tray : trays_) {
      tray.on_device.reserve(session_, format.bytes());
      tray.on_host.emplace(session_, format.bytes());
    }
  }

  ~DeviceMixer() override {
    closing_.emplace(session_.facts);
    clFinish(readback_());  // A frame may still be on its way to memory that is about to go.
  }

  void begin_keyframe(int slot, Size size, const Traces& traces,
                      const std::optional<Shading>& fixed) override {
    Slot& keyframe = slots_.at(slot);
    with_driver(session_.facts, [&] {
      let_go(keyframe.channels);
      keyframe.channels.size = size;
      keyframe.channels.traces = traces;
      keyframe.fixed = fixed;
      keyframe.texels.reserve(session_, size.area() * sizeof(kernel::Texel));
      if (keyframe.is_painted_once()) return send_tables(keyframe, *fixed);
      const auto reserve = [&](cl::Buffer& buffer, GrowingBuffer& room, auto value) {
        buffer = room.reserve(session_, size.area() * sizeof value);
      };
      for_each_channel(reserve, keyframe.channels, keyframe.memory, pending_pixel);
    });
  }

  void take_band(int slot, int first_row, Engine& /*engine*/, int64_t undecided) override {
    const Slot& keyframe = slots_.at(slot);
    with_driver(session_.facts, [&] {
      const DeviceFrame band = engine_.frame_of(Layer::picture);
      const auto start = static_cast<cl_int>(Size{band.size.width, first_row}.area());
      const auto keep = [&](const DeviceFrame& to, cl_int at) {
        run("keep_band", band.size, as_pair(band.size), band, at, cl_long{undecided}, to);
      };
      if (!keyframe.is_painted_once()) return keep(keyframe.channels, start);
      if (undecided != count_at_limit) keep(band, 0);
      paint(band, keyframe.fixed.value(), Rect::whole(band.size), keyframe, start);
    });
  }

  void expose(const Exposure& exposure, int tray) override {
    const Size size = format_.size;
    with_driver(session_.facts, [&] {
      const cl::Buffer outer = texels_of(exposure.outer, exposure.mix.outer);
      const cl::Buffer inner =
          exposure.mix.inner_share > 0 ? texels_of(exposure.inner, exposure.mix.inner) : outer;
      run("expose", size, as_pair(size), exposure.mix, outer, inner, sums_.get());
      if (exposure.last) send_to(trays_.at(tray));
    });
  }

  std::string_view collect(int tray) override {
    const Tray& from = trays_.at(tray);
    with_driver(session_.facts, [&] { from.arrival.wait(); });
    return {static_cast<const char*>(from.on_host->data()), format_.bytes()};
  }

 private:
  template <class>
  using ChannelMemory = GrowingBuffer;

  struct Slot {  // NOLINT(bugprone-exception-escape): assigning OpenCL's handles may throw
    DeviceFrame channels;
    Channels<ChannelMemory> memory;
    std::optional<Shading> fixed;
    GrowingBuffer tables;
    GrowingBuffer texels;

    bool is_painted_once() const { return fixed && !depends_on_scale(*fixed); }
  };

  struct Tray {
    GrowingBuffer on_device;
    std::optional<PinnedMemory> on_host;
    cl::Event arrival;
  };

  template <class... Arguments>
  void run(const char* name, Size items, const Arguments&... arguments) {
    launcher_.start(engine_.frame_kernel(name, {.film = true}), items, arguments...);
    launcher_.wait();
  }

  void send_tables(Slot& keyframe, const Shading& shading) {
    session_.queue.enqueueWriteBuffer(keyframe.tables.reserve(session_, sizeof shading.tables),
                                      CL_TRUE, 0, sizeof shading.tables, &shading.tables);
  }

  void paint(const DeviceFrame& from, const Shading& shading, Rect part, const Slot& to,
             cl_int start) {
    shading.require_channels(from.traces);
    run("paint_texels", part.size(), as_pair(from.size), from, shading.parameters, to.tables.get(),
        as_pair(part.x, part.y), start, to.texels.get());
  }

  const cl::Buffer& texels_of(const KeyframeUse& use, const kernel::Placement& placement) {
    Slot& keyframe = slots_.at(use.slot);
    if (!keyframe.is_painted_once()) {
      const Shading shading =
          use.shading ? *use.shading : keyframe.fixed.value().magnified(placement.step_x);
      send_tables(keyframe, shading);
      paint(keyframe.channels, shading,
            texels_under(placement, format_.size, Rect::whole(format_.size)), keyframe, 0);
    }
    return keyframe.texels.get();
  }

  // The frame crosses the bus on a queue of its own, while the next one is made.
  void send_to(Tray& tray) {
    const Size size = format_.size;
    if (const auto& planes = format_.planes) {
      run("to_planes", {size.width / 2, size.height / planes->chroma_rows}, as_pair(size), *planes,
          sums_.get(), tray.on_device.get());
    } else {
      run("to_texels", size, as_pair(size), sums_.get(), tray.on_device.get());
    }
    launcher_.request_launch_count();
    session_.queue.finish();
    launcher_.check_launch_count();
    let_go(tray.arrival);
    readback_.enqueueReadBuffer(tray.on_device.get(), CL_FALSE, 0, format_.bytes(),
                                tray.on_host->data(), nullptr, &tray.arrival);
    readback_.flush();
  }

  /// A driver may hang as it releases the members below. This one comes first, so it outlives them.
  std::optional<DriverCall> closing_;
  OpenClEngine& engine_;
  Launcher& launcher_;
  const ClSession& session_;
  const FrameFormat format_;
  cl::CommandQueue readback_;
  std::array<Slot, slots> slots_;
  GrowingBuffer sums_;
  std::array<Tray, trays> trays_;
};

}  // namespace

size_t device_mixer_bytes(const MixerLoad& load) {
  return Mixer::slots * load.keyframe_area * (sizeof(kernel::Texel) + load.channel_bytes) +
         load.format.size.area() * sizeof(Light) + size_t{2} * Mixer::trays * load.format.bytes();
}

std::unique_ptr<Mixer> make_device_mixer(Engine& engine, const MixerLoad& load) {
  auto* const opencl = dynamic_cast<OpenClEngine*>(&engine);
  if (opencl == nullptr) return nullptr;
  const ClSession& session = opencl->launcher().session;
  // The rest is for iterating: a band, its paused pixels and the reference orbit.
  if (device_mixer_bytes(load) > session.memory->total() / 5 * 3 ||
      load.keyframe_area * sizeof(kernel::Texel) > session.largest_buffer) {
    return nullptr;
  }
  return with_driver(session.facts,
                     [&] { return std::make_unique<DeviceMixer>(*opencl, load.format); });
}

}  // namespace mscope
