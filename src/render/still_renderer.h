#pragma once

#include <set>

#include "colour/band.h"
#include "fractal/analysis/picture_content.h"
#include "render/planner.h"

namespace mscope {

class Handover;

/// What was settled before the first band, and holds for the whole picture.
struct StillPlan {
  int64_t limit = 0;
  Fit fit;
  double undecided_share = 0;                       ///< As in LimitSearch.
  PictureContent content = PictureContent::detail;  ///< Judged from the survey.
};

struct StillReport {
  StillPlan plan;
  DeviceFacts device;
  Precision precision = Precision::automatic;
  int native_rows = 0;  ///< Those that the native engine drew before a handover to `device`.
};

struct StillSink {
  std::function<void(const StillPlan&)> begin;  ///< May be empty.
  /// Called from the top down. A band stays valid until the next call returns, so that it can be
  /// written while the next is drawn.
  std::function<void(const Band&)> band;
  /// May be empty. Before each band, it says how many rows from that one on are not needed.
  std::function<int(int first_row)> rows_to_skip;
};

/// Runs a Planner on the calling thread, for pictures of any size with no display. It keeps its
/// engine and its reference orbit from one picture to the next.
class StillRenderer final : private PlannerOutput {
 public:
  /// When a device fails, `on_fallback` is told once and the next choice carries on. The last
  /// choice's failure is thrown.
  explicit StillRenderer(std::vector<Choice> choices,
                         std::function<void(const Fallback&)> on_fallback = {});
  /// Begins each picture on the native engine, and goes on with the chosen devices from the row
  /// that the Handover gives.
  StillRenderer(std::unique_ptr<Handover> handover,
                std::function<void(const Fallback&)> on_fallback);
  ~StillRenderer() override;

  /// Throws Cancelled after a stop.
  StillReport render(const Goal& goal, const StillSink& sink, const Progress& progress = {},
                     const std::stop_token& stop = {});

  /// Settles the limit and the fit as render() would, and computes no more of the picture.
  StillPlan plan(const Goal& goal, const Progress& progress = {}, const std::stop_token& stop = {});

  /// The whole picture's channels. The goal must want them.
  EscapeData escape_data(const Goal& goal, const std::stop_token& stop = {});

  /// Null if the renderer was given its devices, or keeps one engine.
  Handover* handover() { return keeps_engine_ ? nullptr : handover_.get(); }
  /// As Handover::iteration_ms(), with the limit that the picture would have. It needs handover().
  double native_ms(const Goal& goal, const Progress& progress, const std::stop_token& stop);
  /// Draws all further pictures on the chosen devices, or else all on the native engine.
  void keep_one_engine(bool chosen_devices);

  int orbits_started() const { return references_.orbits_started(); }

  /// Within a sink. For a goal that wants no pixels, its picture is the band's rows.
  Engine& engine() { return *engine_; }
  /// As Planner::give_up().
  void give_up(const DeviceError& error) { planner_.give_up(error); }
  /// May be empty. It is called before the engine goes, for whatever shares the engine's device.
  std::function<void()> before_closing;

 private:
  void aim(const Goal& goal, const Progress& progress, const std::stop_token& stop);
  void run_until(Planner::State state);
  /// Returns whether it was the step that prepares.
  bool step();
  void hand_over();

  Engine& open(const Choice& choice) override;
  void close() override;
  void note_fallback(const Fallback& fallback) override;
  void paint(const Shading& shading) override;
  void publish() override;

  std::function<void(const Fallback&)> on_fallback_;
  std::set<std::string> reported_devices_;
  std::unique_ptr<Handover> handover_;
  bool keeps_engine_ = false;
  ReferenceCache references_{ReferenceCache::Storage::disk};
  std::unique_ptr<Engine> engine_;
  Planner planner_;

  /// What a band points to. The next band is made in the other.
  struct BandMemory {
    EscapeData data;
    std::vector<uint32_t> pixels;
    std::vector<Light> light;
  } band_, last_band_;

  // Those of the render() in progress.
  const StillSink* sink_ = nullptr;
  std::optional<int> handover_row_;  // Present while the native engine may yet hand over.
  int64_t weighed_limit_ = 0;
  int native_rows_ = 0;
  Progress progress_;
  std::stop_token stop_;
};

}  // namespace mscope
