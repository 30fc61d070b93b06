#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/widgets/widgets.h"

namespace mscope {

struct Notice {
  std::string text;
  bool problem = false;
  /// Absent for one that stays until it is dismissed.
  std::optional<Clock::time_point> expires;
  std::string button;  ///< Empty when there is nothing to do about it.
  std::function<void()> action;
  std::string topic;  ///< A warning goes when its topic is tried again, or is cleared.
};

/// The few messages that are shown over the picture.
class Notices {
 public:
  /// Shows a message for a few seconds. It replaces any earlier one but an offer to undo.
  void tell(std::string text, std::string button = {}, std::function<void()> action = {});
  /// Offers to undo a deletion, together with any others whose offer is still showing.
  void tell_deleted(const std::string& name, std::function<void()> restore);
  /// Tells the notes of a reader or a writer as sentences, in place of the last message.
  void tell_notes(const std::vector<std::string>& notes);
  /// Stays until dismissed or cleared, and goes to standard error too.
  void warn(std::string text, std::string button = {}, std::function<void()> action = {});

  /// Runs something that may fail, and turns a failure into a warning. Returns whether it worked.
  bool attempt(const std::function<void()>& action);

  /// The same, after clearing the warnings of the last attempt with this topic. Those that the
  /// action gives belong to the topic too.
  bool attempt(const std::string& topic, const std::function<void()>& action);
  /// Adds a warning to a topic, for a cause that lasts until clear() is called.
  void warn_about(const std::string& topic, std::string text);
  void clear(const std::string& topic);
  /// For a cause that may have passed at once: the warnings go when there has been time to read
  /// them.
  void let_expire(const std::string& topic);

  void expire(Clock::time_point now);
  void dismiss_all() { notices_.clear(); }
  const std::vector<Notice>& all() const { return notices_; }

  void draw(ui::CardColumn& cards);

 private:
  std::vector<Notice> notices_;
  std::string topic_;  ///< Of the attempt that is running.
};

}  // namespace mscope
