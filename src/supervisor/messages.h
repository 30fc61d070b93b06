#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// What a child process and the parent that watches it tell each other. The child is the worker, or
// one of the probe's trials.

namespace mscope {

/// The first byte of a message from the child, which says what the rest holds.
enum class MessageKind : char {
  driver_use,    ///< A DriverUse: the child has turned to another driver, or begun to share.
  stall,         ///< A DriverUse that has made no progress for its `stalled_ms`.
  resume_state,  ///< A name, a line break, and the text to give a restarted worker.
  output,        ///< Bytes for standard output.
  finished,      ///< The exit status in decimal, or the probe's answer. Only clean-up remains.
  leaving,  ///< The exit status in decimal. Nothing remains but for the system to end the child.
  display_lost,  ///< Nothing. The graphics driver was reset, and the worker's GL context is dead.
  probe_step,    ///< The name of the step that a trial has begun.
};

struct DriverUse {
  std::string device_id;
  std::string device_name;
  bool sharing = false;  ///< The driver is working with OpenGL's textures.
  double stalled_ms = 0;
};

/// Why an earlier worker was replaced. A fault while sharing rules out only the routes that share.
struct DriverFault {
  DriverUse use;
  std::string reason;
};

/// The supervisor's only message to a worker.
struct WorkerStart {
  std::vector<DriverFault> faults;
  std::map<std::string, std::string> resume_state;
  int outputs_written = 0;
  bool display_was_lost = false;  ///< That ended the last worker.
  /// libuv resets these in a child, but they must stay ignored, as under nohup.
  std::vector<int> ignored_signals;
};

void send_to_parent(MessageKind kind, std::string_view contents, std::string_view more = {});

inline MessageKind kind_of(std::string_view message) { return MessageKind{message.at(0)}; }
inline std::string_view contents_of(std::string_view message) { return message.substr(1); }

/// Both are defined for DriverUse and WorkerStart.
template <class Value>
std::string pack(const Value& value);
template <class Value>
Value unpack(std::string_view bytes);

}  // namespace mscope
