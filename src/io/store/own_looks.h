#pragma once

#include "colour/looks.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The user's looks are the names and colours of these bookmarks. delete_bookmark() deletes one.
LoadedBookmarks load_own_looks();

/// How a look's name is typed in a shell: in lower case, with - in place of spaces and marks. Names
/// with the same word are one name.
std::string look_word(std::string_view name);

/// Saves the colouring without its lock, which suits only one view. Throws InputError for a name
/// that is empty, long or taken, and std::runtime_error when it cannot be written.
void save_own_look(std::string_view name, const Colouring& colouring);

/// Of the built-in looks, and then of the user's.
std::vector<std::string> all_look_words();

/// A built-in look or one of the user's. Throws InputError, starting with `what`.
Colouring colouring_of_look(std::string_view name, std::string_view what);

}  // namespace mscope
