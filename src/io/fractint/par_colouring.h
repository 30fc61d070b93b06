#pragma once

#include "io/fractint/built_in_types.h"
#include "io/fractint/companion_files.h"

namespace mscope {

/// Sets the colouring, unless the entry says nothing about colours. `type` is null for
/// type=formula. Throws InputError for a rule that we lack, and adds a note for a missing palette.
void read_par_colouring(const BuiltInType* type, const ParWords& words, const ParFrame& frame,
                        const std::string& name, CompanionFiles& files, LoadedLocation& loaded);

}  // namespace mscope
