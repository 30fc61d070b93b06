#pragma once

#include "fractal/escape_data.h"
#include "fractal/job.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

/// A survey is a regular sample of a few thousand pixels of a picture. The palette's fit and the
/// automatic limit come from it. This is the distance between its samples, a power of two.
int survey_step(Size size);

/// Makes escape data look as if it had been computed with `limit`, and at full detail.
void trim_to_limit(EscapeData& data, int64_t limit);

/// Finds a view's iteration limit from surveys: the lowest power of two past which hardly a sample
/// escapes, even under a far higher limit. A view's own limit is taken as it is.
class LimitSearch {
 public:
  static constexpr int64_t least_limit = 1024;

  /// For a view that is `near` the last one, the search goes on from that view's limit. For
  /// another, a `guess` that is high enough saves surveys.
  void start(const View& view, Size size, bool near, int64_t guess = 0);

  /// Whether a survey is not needed, or one has confirmed the limit.
  bool is_settled() const { return settled_; }
  /// The limit to compute with.
  int64_t trial_limit() const { return trial_limit_; }
  /// The picture's limit. It is lower than the trial's when that turned out to be more than enough.
  int64_t limit() const { return limit_; }
  /// If the search ran out of time while pixels were still escaping, this is the share of the
  /// picture that has neither escaped nor been shown to be inside. Otherwise it is 0.
  double undecided_share() const { return undecided_share_; }

  /// Judges a survey that `job` made with the trial limit, and trims it to the picture's limit.
  /// Returns false, having raised the trial limit, if the survey must be made again.
  bool accept(EscapeData& survey, const Job& job);

  /// Whether the limit leaves enough pixels black without proof to be worth look_further().
  bool has_doubt() const { return doubtful_samples_ > 0; }
  /// Takes a few dozen of those pixels much further, on the native engine, because they may all be
  /// waiting at one narrow gap. Returns false, as accept() does, if they escape.
  bool look_further(ReferenceRequest request, ReferenceCache& references,
                    const std::stop_token& stop);

 private:
  bool automatic_ = true;
  bool deep_ = false;
  bool settled_ = false;
  int64_t trial_limit_ = least_limit;
  int64_t limit_ = least_limit;
  double undecided_share_ = 0;
  size_t doubtful_samples_ = 0;
  bool has_looked_further_ = false;
  bool waits_at_gap_ = false;  // Even the further look did not pass it.
  int64_t highest_look_ = 0;
};

}  // namespace mscope
