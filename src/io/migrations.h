#pragma once

// Every file is written in its newest version. These functions bring what an earlier release wrote
// up to that version, so the readers know of no other. They throw InputError for a newer one.

#include <nlohmann/json_fwd.hpp>

#include "io/fields.h"

namespace mscope {

constexpr int location_version = 3;
constexpr int film_version = 2;
constexpr int settings_version = 3;
constexpr int bookmark_version = 1;
constexpr int work_version = 1;

void migrate_location(Fields& fields);
void migrate_film(Fields& fields);
void migrate_settings(nlohmann::json& contents);
void migrate_bookmark(nlohmann::json& contents);
void migrate_work(nlohmann::json& contents);

/// Release 0.2 gave some bookmarks this ending, in place of .json.
constexpr const char* old_bookmark_ending = ".json2";

}  // namespace mscope
