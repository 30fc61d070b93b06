#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "present/gl_context.h"
#include "present/texture.h"
#include "render/planner.h"

namespace mscope {

/// A texture and what it shows. Alpha is 255 for a finished pixel, 255 - 32 k for one that stands
/// for a block of 2^k x 2^k, and 0 for one that is not computed yet.
struct LivePicture {
  /// Hold it until the draw calls that use it have finished.
  std::shared_ptr<const Texture> texture;
  View view;
  bool complete = false;  ///< Every pixel is computed; anti-aliasing may still follow.
  int block = 0;          ///< The largest block anywhere in it; 0 while some pixel is not computed.
  Clock::time_point requested;  ///< When its view was asked for.
  /// A grid of samples, about 64 across, `survey_step` pixels apart from the top left pixel on.
  std::shared_ptr<const EscapeData> survey;
  int survey_step = 1;
  std::shared_ptr<const Shading> shading;  ///< What it was painted with.
};

enum class LivePhase { starting, reference, computing, smoothing, done, stopped, failed };

struct LiveStatus {
  LivePhase phase = LivePhase::starting;  ///< Of the latest request.
  double progress = 0;                    ///< Of the phase, from 0 to 1.
  std::string orbit_progress;             ///< In words, since the end of that phase is not known.
  std::string problem;                    ///< Why the phase is `failed`.
  std::optional<Choice> choice;           ///< What is in use.
  bool compiling = false;           ///< The native engine draws until that device has its kernel.
  std::vector<Fallback> fallbacks;  ///< Since the last use() or retry.
  Precision precision = Precision::automatic;  ///< f32 or f64, once a picture has started.
  std::string method;  ///< "direct", "perturbation" or "perturbation, extended exponent".
  int64_t limit = 0;
  double undecided_share = 0;  ///< As in LimitSearch.
  Fit fit;
  /// All of the last complete picture, when the request asks for it.
  std::shared_ptr<const EscapeData> escape_data;
  uint64_t frames = 0;  ///< Counts the pictures whose escape data was completed.
  FrameTime time;       ///< How long the last of those pictures took.
  bool reused = false;  ///< That picture was a pan, so its time is not that of a whole frame.
  double recolour_ms = 0;
};

/// The facts about the current work that decide whether a new request cancels it, or waits until
/// the planner reaches a point where it can switch.
struct WorkInHand {
  bool is_outdated = false;    ///< It is for another view than the new request's.
  bool has_published = false;  ///< It has shown a picture.
  bool is_smoothing = false;
  bool is_overdue = false;  ///< Newer requests have waited for it longer than their grace time.
};
bool should_interrupt(const WorkInHand& work, bool view_is_moving);

/// Runs a Planner for a window, on a thread of its own. No call waits for a driver.
/// All calls are for the main thread.
class LiveRenderer {
 public:
  /// `wake` is called from the worker whenever the picture or the status has changed.
  LiveRenderer(GlContext& window_context, std::shared_ptr<ReferenceCache> references,
               std::function<void()> wake);
  /// Waits for the worker.
  ~LiveRenderer();

  /// Switches to the first choice that works, and draws the last request again.
  void use(std::vector<Choice> choices, Precision precision);

  /// Draws the request in place of any older one. It computes only what the change needs: nothing
  /// for a new colouring, and a strip for a pan by whole pixels. A request that differs only in its
  /// focus is ignored. The request's precision is replaced by the one that use() was given.
  void show(const Goal& request);

  /// Abandons the request. The next show(), even of the same request, starts work again.
  void stop();

  /// Closes the device and forgets the request, the picture and the status.
  void clear();

  /// The newest picture; its texture is null before the first.
  LivePicture picture() const;
  /// Waits until there is a newer picture than `known`, or for `patience` at most.
  void await_picture(const LivePicture& known, std::chrono::milliseconds patience) const;
  LiveStatus status() const;

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace mscope
