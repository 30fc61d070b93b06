// The native engine draws while a device compiles. The device here is a native engine too, whose
// compiler ends when the test lets it.
#include <gmock/gmock.h>

#include <condition_variable>
#include <set>

#include "fractal/program/pixel_program.h"
#include "fractal/program/typed_job.h"
#include "render/planner.h"

namespace mscope {
namespace {

struct Compiler {
  void compile(const Job& job) {
    std::unique_lock lock(mutex);
    if (!job.typed || !built.insert(typed::program_of(job).key).second) return;
    texts.push_back(job.formula.text());
    released.wait(lock, [&] { return !is_held; });
    if (job.formula.text() != refused) return;
    built.erase(typed::program_of(job).key);
    throw UntrustedKernel("it could not be built", "", 0, "gpu");
  }

  void hold(bool held) {
    const std::scoped_lock lock(mutex);
    is_held = held;
    released.notify_all();
  }

  std::mutex mutex;
  std::condition_variable released;
  bool is_held = true;
  std::string refused;
  std::set<std::string> built;
  std::vector<std::string> texts;
};

class CompilingEngine final : public Engine {
 public:
  CompilingEngine(DeviceFacts device, Compiler& compiler)
      : device_(std::move(device)), compiler_(compiler) {}

  const DeviceFacts& device() const override { return device_; }
  size_t max_frame_area() const override { return real_->max_frame_area(); }
  void resize(Size size) override { real_->resize(size); }
  Size size() const override { return real_->size(); }
  void compute(const Job& job, const Tile& tile, Layer layer,
               const std::stop_token& stop) override {
    if (!device_.is_native()) compiler_.compile(job);
    real_->compute(job, tile, layer, stop);
  }
  void read(Rect rect, int step, EscapeData& data, Layer layer) override {
    real_->read(rect, step, data, layer);
  }
  void shift(int dx, int dy) override { real_->shift(dx, dy); }
  void write(int, int, const EscapeData&, Layer) override {}
  void accumulate(const Shading&, Layer) override {}
  void read_sums(Light*) override {}
  void paint(const Shading&, const RowSink&) override {}
  KernelTime take_kernel_time() override { return {}; }
  double measure_fma_rate(bool, double) override { return 0; }

 private:
  DeviceFacts device_;
  Compiler& compiler_;
  std::unique_ptr<Engine> real_ = make_engine(native_device());
};

class StandIn : public testing::Test, public PlannerOutput {
 protected:
  StandIn() {
    DeviceFacts gpu{.id = "gpu"};
    gpu.platform_index = 0;
    gpu.fp64 = true;
    planner.use({{gpu}, {native_device()}});
  }
  ~StandIn() override { compiler.hold(false); }

  Engine& open(const Choice& choice) override { return device.emplace(choice.device, compiler); }
  void close() override { device.reset(); }
  Engine& open_stand_in() override { return *native; }
  void note_fallback(const Fallback& fallback) override { given_up.push_back(fallback.device); }
  void paint(const Shading&) override {}
  void publish() override { drawn_by = planner.has_stand_in() ? "stand-in" : device->device().id; }

  void aim_at(const Formula& formula) {
    planner.aim({.view = {.iterations = 50, .formula = formula},
                 .size = {64, 48},
                 .precision = Precision::f64});
  }
  void run_until(Planner::State end) {
    while (planner.state() != end) planner.step();
  }

  Compiler compiler;
  std::optional<CompilingEngine> device;
  std::unique_ptr<Engine> native = make_engine(native_device());
  ReferenceCache references;
  Planner planner{Planner::Order::progressive, *this, references, [] { return 0.0; }};
  std::vector<std::string> given_up;
  std::string drawn_by;
};

using enum Planner::State;
using testing::ElementsAre;

TEST_F(StandIn, DrawsEachFormulaWhileOnlyTheFirstAndTheLastAreCompiled) {
  for (const char* text : {"z^3 + z + c", "z^4 + z + c", "mandelbrot", "z^5 + z + c"}) {
    drawn_by.clear();
    aim_at(Formula::parse(text));
    run_until(compiling);
    EXPECT_EQ(drawn_by, "stand-in") << text;
  }
  const std::vector<int64_t> counts = planner.picture().survey.counts;
  compiler.hold(false);
  run_until(done);
  EXPECT_EQ(drawn_by, "gpu");
  EXPECT_EQ(planner.picture().survey.counts, counts);
  EXPECT_THAT(compiler.texts, ElementsAre("z^3 + z + c", "z^5 + z + c"));
}

TEST_F(StandIn, MovingAParameterCompilesNothing) {
  compiler.hold(false);
  for (const char* text : {"z^3 - a*z + c", "z^(a + 1) + c", "z - a*(z^3 - 1)/(3z^2) + c"}) {
    const Formula formula = Formula::parse(text).with_parameter("a", "1.5");
    compiler.texts.clear();
    for (const char* value : {"1.5", "1.2", "2", "0.5", "1.4,0.25", "1.7,-0.5"}) {
      aim_at(formula.with_parameter("a", value));
      run_until(done);
    }
    EXPECT_THAT(compiler.texts, ElementsAre(text));
  }
}

TEST_F(StandIn, AFailedKernelCostsTheDeviceOnlyIfItIsStillWanted) {
  compiler.refused = "z^3 + z + c";
  aim_at(Formula::parse(compiler.refused));
  run_until(compiling);
  aim_at(Formula::parse("z^4 + z + c"));
  compiler.hold(false);
  run_until(done);
  EXPECT_EQ(drawn_by, "gpu");
  EXPECT_THAT(given_up, ElementsAre());

  aim_at(Formula::parse(compiler.refused));
  run_until(done);
  EXPECT_EQ(drawn_by, "cpu");
  EXPECT_THAT(given_up, ElementsAre("gpu"));
}

}  // namespace
}  // namespace mscope
