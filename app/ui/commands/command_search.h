#pragma once

#include <optional>
#include <string_view>

namespace mscope {

/// How well a query of the command palette fits an entry: the lower the better, and nothing when it
/// does not fit. Each word of the query must be in the name, or start a word of `other_words`. As a
/// last resort, its letters may be spread over the name, which forgives a missed letter.
std::optional<int> search_rank(std::string_view query, std::string_view name,
                               std::string_view other_words);

}  // namespace mscope
