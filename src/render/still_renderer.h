#pragma once

#include <set>

#include "colour/band.h"
#include "fractal/analysis/picture_content.h"
#include "render/planner.h"

namespace mscope {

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
};

struct StillSink {
  std::function<void(const StillPlan&)> begin;  ///< May be empty.
  std::function<void(const Band&)> band;        ///< Called from the top down.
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

  /// Throws Cancelled after a stop.
  StillReport render(const Goal& goal, const StillSink& sink, const Progress& progress = {},
                     const std::stop_token& stop = {});

  /// Settles the limit and the fit as render() would, and computes no more of the picture.
  StillPlan plan(const Goal& goal, const Progress& progress = {}, const std::stop_token& stop = {});

  /// The whole picture's channels. The goal must want them.
  EscapeData escape_data(const Goal& goal, const std::stop_token& stop = {});

  int orbits_started() const { return references_.orbits_started(); }

  /// Within a sink. For a goal that wants no pixels, its picture is the band's rows.
  Engine& engine() { return *engine_; }
  /// As Planner::give_up().
  void give_up(const DeviceError& error) { planner_.give_up(error); }
  /// May be empty. It is called before the engine goes, for whatever shares the engine's device.
  std::function<void()> before_closing;

 private:
  void run_until(Planner::State state);

  Engine& open(const Choice& choice) override;
  void close() override;
  void note_fallback(const Fallback& fallback) override;
  void paint(const Shading& shading) override;
  void publish() override;

  std::function<void(const Fallback&)> on_fallback_;
  std::set<std::string> reported_devices_;
  ReferenceCache references_{ReferenceCache::Storage::disk};
  std::unique_ptr<Engine> engine_;
  Planner planner_;
  EscapeData data_;
  std::vector<uint32_t> pixels_;
  std::vector<Light> light_;

  // Those of the render() in progress.
  const StillSink* sink_ = nullptr;
  Progress progress_;
  std::stop_token stop_;
};

}  // namespace mscope
