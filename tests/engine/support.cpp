#include "tests/engine/support.h"

#include <fmt/format.h>

#include <random>

#include "engine/opencl/measure.h"
#include "engine/opencl/opencl_engine.h"

namespace mscope {

const std::vector<DeviceFacts>& opencl_devices() {
  static const std::vector<DeviceFacts> list = [] {
    std::vector<DeviceFacts> found;
    std::array<cl_platform_id, 16> platforms{};
    cl_uint count = 0;
    clGetPlatformIDs(platforms.size(), platforms.data(), &count);
    for (int p = 0; p < static_cast<int>(count); ++p) {
      cl_device_id id = nullptr;
      if (clGetDeviceIDs(platforms.at(p), CL_DEVICE_TYPE_ALL, 1, &id, nullptr) != CL_SUCCESS)
        continue;
      const cl::Device device(id);
      const bool cpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
      DeviceFacts facts{
          .id = fmt::format("cl:{}.0", p),
          .name = device.getInfo<CL_DEVICE_NAME>(),
          .type = cpu ? DeviceType::cpu : DeviceType::gpu,
          .platform_index = p,
          .device_index = 0,
          .fp64 = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos};
      facts.driver = cl::Platform(platforms.at(p)).getInfo<CL_PLATFORM_NAME>();
      facts.truncates_loops = truncates_loops(OpenClEngine(ClSession(facts)).launcher());
      found.push_back(facts);
      facts.type = DeviceType::gpu;
      if (cpu && facts.fp64) found.push_back(facts);
    }
    return found;
  }();
  return list;
}

const std::vector<std::unique_ptr<Engine>>& engines() {
  // The engines are never destroyed, because at exit their drivers may already have been unloaded.
  static const auto* const list = [] {
    auto* made = new std::vector<std::unique_ptr<Engine>>();
    made->push_back(make_engine(native_device()));
    for (const DeviceFacts& device : opencl_devices()) made->push_back(make_engine(device));
    return made;
  }();
  return *list;
}

std::vector<bool> precisions_of(const Engine& engine) {
  return engine.device().fp64 ? std::vector{false, true} : std::vector{false};
}

std::string describe(const Engine& engine, bool doubles) {
  return fmt::format("{} as a {}, {}", engine.device().name, name_of(engine.device().type),
                     doubles ? "f64" : "f32");
}

std::string describe(const View& view) {
  return fmt::format(
      "--re={} --im={} --radius={} --rotation={} --iterations={} --formula='{}' --stretch={},{}{}",
      view.re.text(), view.im.text(), view.radius.text(), view.rotation,
      view.iterations.value_or(0), view.formula.text(), view.stretch.factor, view.stretch.angle,
      view.julia ? " --julia=" + view.julia->re.text() + "," + view.julia->im.text() : "");
}

View view_at(const char* re, const char* im, const char* radius, int64_t limit) {
  return {.re = Decimal::parse(re),
          .im = Decimal::parse(im),
          .radius = Decimal::parse(radius),
          .iterations = limit};
}

View julia_view(const char* c_re, const char* c_im, View view) {
  view.julia = Julia{Decimal::parse(c_re), Decimal::parse(c_im)};
  return view;
}

View with_formula(const std::string& formula, View view) {
  view.formula = Formula::parse(formula);
  return view;
}

View on_the_edge(const Formula& formula, double radius) {
  constexpr Size size{16, 16};
  View view{.re = {}, .radius = Decimal::parse("2.5"), .iterations = 100, .formula = formula};
  while (view.radius.approximate() > radius) {
    Job job = job_for(view, size, true);
    job.traces.distance = true;
    const EscapeData data = compute_all(*engines().front(), job, size);
    // Of the pixels beside the edge, the one that escapes first leads to a tip.
    const auto cost = [&](int i) {
      const double distance = std::hypot(data.distances_x[i], data.distances_y[i]);
      const int beside = i % size.width == 0 ? i + 1 : i - 1;
      if (data.counts[i] < 0 || data.counts[i] <= data.counts[beside] + 1) return HUGE_VAL;
      return static_cast<double>(data.counts[i]) + 200 * std::max(distance, 0.25);
    };
    int best = 0;
    for (int i = 1; i < static_cast<int>(size.area()); ++i) best = cost(i) < cost(best) ? i : best;
    const auto [row, column] = std::div(best, size.width);
    view = moved(view, offset_of(view, size, {column + 0.5, row + 0.5}));
    view.radius = Decimal::from(view.radius.approximate() / 4.0);
    view.iterations = data.counts[best] + 100;
  }
  return view;
}

Formula random_formula(unsigned seed) {
  std::mt19937 random(seed);
  const auto some_signs = [&] {
    std::string words;
    for (const char* word : {"absx ", "absy ", "negx ", "negy "})
      words += random() % 4 == 0 ? word : "";
    return random() % 8 == 0 ? words + fmt::format("rot{{{}}} ", random() % 360) : words;
  };
  const std::array powers{2, 2, 2, 2, 3, 3, 4, 5, 7, 16};
  std::string text;
  for (unsigned phases = 1 + random() % 2 * (random() % 5); phases > 0; --phases) {
    text += some_signs();
    // Now and then z is multiplied by a mirror image of itself, which is not a conformal map.
    text += random() % 8 == 0 ? "store " + some_signs() + "mul"
                              : words_for_power(powers.at(random() % powers.size()));
    text += " " + some_signs() + (phases > 1 ? "add," : "add");
  }
  return Formula::parse(text);
}

Job job_for(const View& view, Size size, bool doubles) {
  const int64_t limit = view.iterations.value();
  const auto reference = arithmetic_for(view, size, doubles).needs_reference()
                             ? ReferenceCache().get({view, size, limit})
                             : nullptr;
  return make_job(view, size, limit, arithmetic_for(view, size, doubles, reference.get()),
                  reference);
}

EscapeData read_all(Engine& engine) {
  EscapeData data;
  engine.read(Rect::whole(engine.size()), 1, data);
  return data;
}

std::vector<uint32_t> paint_all(Engine& engine, const Shading& shading) {
  std::vector<uint32_t> all(engine.size().area());
  engine.paint_into(shading, all.data());
  return all;
}

}  // namespace mscope
