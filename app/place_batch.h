#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "app/picture_options.h"

namespace mscope {

/// Does a command's work on one place, and returns what goes to standard output.
using PlaceWork =
    std::function<std::string(const GivenPlace& place, const std::filesystem::path& output)>;

/// Works through the places in turn, with {name} in `output` replaced by each one's name. A bad one
/// among several is reported, and the rest go on. Returns the exit status. Before any work,
/// it throws InputError if one of `inputs` would be replaced by less than it holds.
int for_each_place(const std::vector<GivenPlace>& places, const std::vector<std::string>& inputs,
                   const std::filesystem::path& output, const PlaceWork& work);

/// The keys that every command's --json gives about a place.
nlohmann::ordered_json place_json(const GivenPlace& place);

}  // namespace mscope
