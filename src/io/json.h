#pragma once

#include <nlohmann/json.hpp>

#include "fractal/view.h"

namespace mscope {

/// With a line break at its end. A file's name may hold bytes that are not UTF-8, and those are
/// replaced.
template <class Json>
std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// As in the status file and in every command's --json.
template <class Json>
Json view_json(const View& view) {
  Json parameters = Json::object();
  for (const auto& [name, value] : view.formula.parameters()) parameters[name] = value;
  return {
      {"re", view.re.text()},
      {"im", view.im.text()},
      {"radius", view.radius.text()},
      {"rotation", view.rotation},
      {"reflected", view.reflected},
      {"iterations", view.iterations ? Json(*view.iterations) : Json()},
      {"julia", view.julia ? Json::array({view.julia->re.text(), view.julia->im.text()}) : Json()},
      {"formula", view.formula.text()},
      {"start", view.formula.start().empty() ? Json() : Json(view.formula.start())},
      {"parameters", parameters},
      {"stretch", {view.stretch.factor, view.stretch.angle}}};
}

}  // namespace mscope
