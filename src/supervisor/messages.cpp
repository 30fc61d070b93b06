#include "supervisor/messages.h"

#include <nlohmann/json.hpp>

#include "base/process.h"

namespace mscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverUse, device_id, device_name, sharing, stalled_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverFault, use, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerStart, faults, resume_state, outputs_written,
                                   display_was_lost, ignored_signals)

void send_to_parent(MessageKind kind, std::string_view contents, std::string_view more) {
  ParentLink::send(std::string(1, static_cast<char>(kind)).append(contents), more);
}

// CBOR is used in place of JSON because the names of devices and files are not always UTF-8.
template <class Value>
std::string pack(const Value& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <class Value>
Value unpack(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Value>();
}

template std::string pack(const DriverUse&);
template std::string pack(const WorkerStart&);
template DriverUse unpack(std::string_view);
template WorkerStart unpack(std::string_view);

}  // namespace mscope
