#pragma once

#include <future>
#include <map>
#include <span>

#include "export/film/kept_keyframes.h"
#include "export/film/keyframes.h"
#include "export/film/mixer/native_mixer.h"
#include "export/film/path/leg_fit.h"

namespace mscope {

/// Makes a film's frames, on the renderer's device when they fit there.
class FilmFrames {
 public:
  /// Takes a frame in the job's FrameFormat. It runs on another thread, a frame at a time and in
  /// order, while later frames are made.
  using Sink = std::function<void(int frame, std::string_view bytes)>;

  FilmFrames(StillRenderer& renderer, VideoJob job, std::stop_token stop);
  FilmFrames(const FilmFrames&) = delete;
  FilmFrames& operator=(const FilmFrames&) = delete;
  ~FilmFrames();

  /// Fits the palette along the legs that these frames are on. Throws Cancelled.
  void fit_colours(std::span<const int> frames, const Progress& progress = {});
  /// Returns when the sink has taken them all. Throws Cancelled, and whatever the sink throws.
  void make(std::span<const int> frames, const Sink& sink, const Progress& progress = {});

  /// The colours of a moment, with its fit locked. `render` draws its view alike with them.
  Colouring colouring_at(const Timeline::Moment& moment, std::optional<int> side = {});

  const FilmTimes& times() const { return times_; }
  bool mixes_on_device() const { return on_device_ != nullptr; }

 private:
  /// The device's mixer has gone with its keyframes, and the native one must carry on.
  struct MixerLost {
    std::exception_ptr cause;  ///< Null unless the device is at fault, and has yet to be given up.
  };

  const LegFit& fit_of(int leg, const Progress& progress = {});
  /// Runs work(mixer), and turns a DeviceError into MixerLost.
  template <class Work>
  auto with_mixer(const Work& work);
  void leave_device();
  void draw(const Keyframe& keyframe, int slot);
  /// Returns its slot. That of `other` is left alone.
  int hold(const Keyframe& keyframe, const std::optional<Keyframe>& other);
  void expose(const Shot& shot, bool last, int tray);
  void finish_writing(int tray);

  StillRenderer& renderer_;
  const VideoJob job_;
  const std::stop_token stop_;
  const Timeline timeline_;
  KeyframePlan plan_;
  const MixerLoad load_;
  std::optional<KeptKeyframes> kept_;
  std::map<int, LegFit> fits_;

  NativeMixer native_;
  std::unique_ptr<Mixer> on_device_;
  bool may_use_device_;  ///< Until the first keyframe has settled where the frames are made.
  bool has_lost_mixer_ = false;
  std::array<std::optional<Keyframe>, Mixer::slots> held_;
  std::array<std::shared_future<void>, Mixer::trays> writing_;
  FilmTimes times_;
};

}  // namespace mscope
