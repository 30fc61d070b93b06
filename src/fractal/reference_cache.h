#pragma once

namespace mscope {

/// Keeps the last reference orbit, for any number of threads to share.
class ReferenceCache {};

}  // namespace mscope
