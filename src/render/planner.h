#pragma once

#include "colour/shading.h"
#include "render/backlog.h"
#include "render/device_order.h"
#include "render/fit_fade.h"
#include "render/kernel_warmer.h"
#include "render/limit_search.h"
#include "render/pace.h"
#include "render/renderer.h"
#include "render/shaded_frame.h"

namespace mscope {

constexpr int max_supersample = 8;

/// A picture to be drawn.
struct Goal {
  View view;
  Colouring colouring;
  Size size;
  int supersample = 1;  ///< N gives N x N samples a pixel. Escape data is never supersampled.
  Precision precision = Precision::automatic;
  bool want_pixels = true;
  bool want_escape_data = false;
  bool want_light = false;       ///< Hands the pixels out as linear floats, in place of bytes.
  int64_t least_orbit_bits = 0;  ///< As in ReferenceRequest.
  int64_t limit_guess = 0;       ///< As in LimitSearch::start().
  /// For escape data that is coloured elsewhere: an undecided pixel gets the limit as its count.
  bool undecided_escape = false;
  bool may_interpolate = false;  ///< As in Job, for a picture in bands.

  // Only for a progressive picture.
  Point focus;  ///< Detail arrives from here outward, and a new reference orbit starts here.
  bool moving = false;  ///< More views are about to follow, so speed matters more than detail.

  /// Channels for the caller's own use. Without `want_pixels`, the colouring adds none to them.
  Traces extra_traces;

  Traces traces() const {
    return want_pixels ? all_traces_for(colouring).with(extra_traces) : extra_traces;
  }
};

struct FrameTime {
  double frame_ms = 0;  ///< From the start of work to the finished picture, less the reference.
  double kernel_ms = 0;
  double handover_ms = 0;
  double reference_ms = 0;
};

/// What is known of the picture, and what the engine's frame holds of it.
struct PictureState {
  Fit fit;  ///< To the survey, whether or not the colouring locks another.
  EscapeData survey;
  FrameTime time;
  int first_row = 0;      ///< The rows before it have been published. It is 0 when progressive.
  int band_end = 0;       ///< As in Planner::end_band_at().
  Rect new_rows;          ///< The part of the engine's frame that holds the rows from `first_row`.
  int samples = 0;        ///< The anti-aliasing samples that have been summed.
  bool panned = false;    ///< Most of it was taken from the picture before.
  bool finished = false;  ///< It has been published with every pixel computed.
};

/// Owns a planner's engine, and takes its pictures: into a window's texture, or into a file.
class PlannerOutput {
 public:
  virtual ~PlannerOutput() = default;

  /// The engine must last until close(). Throws DeviceError.
  virtual Engine& open(const Choice& choice) = 0;
  virtual void close() = 0;
  /// A native engine for a progressive picture to be drawn and painted with, while the device's own
  /// compiles. It must last until close_stand_in().
  virtual Engine& open_stand_in() { throw std::logic_error("this output has no stand-in"); }
  virtual void close_stand_in() {}
  virtual void note_fallback(const Fallback& fallback) = 0;
  /// A choice that was given up on an earlier view is about to be opened again.
  virtual void note_retry() {}
  /// The engine has the size of a new progressive picture.
  virtual void begin_picture() {}
  /// Colours the engine's frame, or takes Planner::shaded(). It is timed, and publish() follows it.
  virtual void paint(const Shading& shading) = 0;
  virtual void publish() = 0;
};

/// Decides how a picture is drawn: the device, the number type, the limit and the next tile. It has
/// no clock of its own, and no thread but a KernelWarmer's. Its owner calls step() until the state
/// is `done`.
class Planner {
 public:
  enum class Order {
    /// The whole picture at once: coarse at first, then finer from the focus outward.
    progressive,
    /// Finished bands from the top down, in bounded memory. They depend on the goal alone.
    bands,
  };

  /// What the next step() will do.
  enum class State {
    opening,     ///< Starts the best device that has not failed.
    placing,     ///< Keeps what a new view can use of the old one.
    preparing,   ///< Picks the number type, and gets the reference orbit.
    surveying,   ///< Computes a survey, for the limit and the palette's fit.
    filling,     ///< Computes what is blank, as finely as time allows.
    refining,    ///< Computes one cell more finely.
    fading,      ///< Moves the colours on toward the view's fit. Its owner sets the pace.
    smoothing,   ///< Adds one anti-aliasing sample.
    publishing,  ///< Paints the frame and hands it over.
    compiling,   ///< Asks whether the device can replace its stand-in. Its owner sets the pace.
    done,
  };

  /// `now` gives the time in milliseconds.
  Planner(Order order, PlannerOutput& output, ReferenceCache& references,
          std::function<double()> now);

  /// Closes the device, and forgets its picture. aim() must follow.
  void use(std::vector<Choice> choices);

  /// The first of these carries on with the picture in bands, from its next row.
  void change_devices(std::vector<Choice> choices);

  /// A progressive picture computes only what the change needs: nothing for a new colouring
  /// whose traces the frame has, and a strip for a pan by whole pixels. Throws InputError for a
  /// view that cannot be drawn.
  void aim(const Goal& goal);

  /// When a device fails, the next one carries on, and the last one's DeviceError is thrown. After
  /// any exception, aim() must come before the next step. `progress` is told of the orbit.
  void step(const Progress& progress = {}, const std::stop_token& stop = {});

  /// For the handler of an error that the engine threw outside step(), which it treats alike.
  void give_up(const DeviceError& error);

  /// Leaves out the next rows of a picture in bands. The state must be `filling`.
  void skip_rows(int rows);
  /// No band of this picture will reach across the top of this row.
  void end_band_at(int row) { picture_.band_end = row; }

  State state() const { return state_; }
  const Goal& goal() const { return goal_; }
  const Choice& choice() const { return devices_.current(); }
  const PictureState& picture() const { return picture_; }
  const LimitSearch& limit() const { return limit_; }
  const Backlog& backlog() const { return backlog_; }
  /// The frame in the colours of the user's shader. Null when the colouring has none.
  const ShadedFrame* shaded() const { return goal_.colouring.shader ? &shaded_ : nullptr; }
  const Job& job() const { return (stand_in_ ? stand_in_ : renderer_)->job(); }
  Arithmetic arithmetic() const { return job().arithmetic; }
  /// Whether the native engine is drawing, because the device is compiling a typed formula.
  bool has_stand_in() const { return stand_in_.has_value(); }

 private:
  // Each does the work of one state, and returns the next.
  State open();
  State place();
  State prepare(const Progress& progress);
  State survey();
  State fill_blanks();
  State fill_band();
  State refine();
  State smooth();
  State publish();

  /// Returns the state in which to carry on, or throws if no device is left.
  State recover(const DeviceError& error);
  void close();
  bool try_pan(const View& old_view);
  ReferenceRequest reference_request() const;
  /// Brings the stand-in in or takes it out, as the device's kernel requires. Returns whether it
  /// did.
  bool change_engine();
  void warm_up();
  /// Returns false if the survey shows the limit to be too low, so that the picture starts over.
  bool accept_survey();
  /// Whether it is time for LimitSearch::look_further(), which a moving or coarse picture puts off.
  bool should_look_further() const;
  void compute(Backlog::Part& part, int stride, int64_t limit);
  void compute_frame(Layer layer, Point offset);
  void accumulate(Layer layer, Point offset);
  State begin_refining();
  int samples_wanted() const;
  /// The one that is painted with.
  const Fit& fit() const;
  Shading shading() const;
  Renderer& renderer() { return stand_in_ ? *stand_in_ : *renderer_; }
  Engine& engine() { return renderer().engine(); }

  const Order order_;
  PlannerOutput& output_;
  ReferenceCache& references_;
  const std::function<double()> now_;

  State state_ = State::done;
  Goal goal_;
  std::stop_token stop_;
  DeviceOrder devices_;
  std::optional<View> failed_view_;                          // Where a device was last given up.
  std::optional<std::pair<Formula, Traces>> failed_kernel_;  // If that was for want of a kernel.
  LimitSearch limit_;
  PictureState picture_;
  Backlog backlog_;
  ShadedFrame shaded_;

  /// What is lost when the device closes.
  struct OnDevice {
    Pace pace;
    FitFade fade;
    std::optional<View> view;  // What the frame holds, when progressive.
    Size size;
    Traces traces;
    int refining_stride = 1;
    std::optional<Arithmetic> timed;  // Absent when the pace was learnt somewhere else.
    std::vector<std::pair<Arithmetic, bool>> warm_kernels;  // With whether they are for Julia sets.
    std::pair<Formula, Traces> warm_program;
  } device_;
  std::optional<Renderer> renderer_;
  std::optional<Renderer> stand_in_;
  std::optional<KernelWarmer> warmer_;  // Absent for bands, and for the native engine.
};

/// Where anti-aliasing takes sample `index` of side x side, from the pixel's middle. The first is
/// the middle itself, and no two share a row or a column.
Point sample_offset(int index, int side);

}  // namespace mscope
