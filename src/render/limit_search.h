#pragma once

#include <optional>

#include "fractal/escape_data.h"
#include "fractal/job.h"

namespace mscope {

/// A survey is a regular sample of a few thousand pixels of a picture. The palette's fit and the
/// automatic limit come from it. This is the distance between its samples, a power of two.
int survey_step(Size size);

/// Makes escape data look as if it had been computed with `limit`, and at full detail.
void trim_to_limit(EscapeData& data, int64_t limit);

/// From this LimitSearch::undecided_share() on, the user is told.
constexpr double notable_undecided_share = 0.01;

/// Finds a view's iteration limit from surveys: the lowest power of two past which hardly a sample
/// escapes. A view's own limit is taken as it is.
class LimitSearch {
 public:
  static constexpr int64_t least_limit = 1024;

  /// For a view that is `near` the last one, the search goes on from that view's limit.
  void start(const View& view, Size size, bool near);

  /// Whether a survey is not needed, or one has confirmed the limit.
  bool is_settled() const { return settled_; }
  /// The limit to compute with.
  int64_t trial_limit() const { return trial_limit_; }
  /// The picture's limit. It is lower than the trial's when that turned out to be more than enough.
  int64_t limit() const { return limit_; }
  /// The share of the picture that the automatic limit leaves black although it may escape.
  double undecided_share() const { return undecided_share_; }

  /// Judges a survey that `job` made with the trial limit, and trims it to the picture's limit.
  /// Returns false, having raised the trial limit, if the survey must be made again.
  bool accept(EscapeData& survey, const Job& job);

 private:
  bool has_no_interior(const Job& job);

  bool automatic_ = true;
  bool deep_ = false;
  bool settled_ = false;
  int64_t trial_limit_ = least_limit;
  int64_t limit_ = least_limit;
  double undecided_share_ = 0;
  std::optional<Julia> julia_;
  Formula formula_;
  std::optional<bool> critical_orbit_escapes_;  // Kept, since finding out can take milliseconds.
};

}  // namespace mscope
