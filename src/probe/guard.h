#pragma once

namespace mscope {

/// A driver that passed the probe may fail later, as after a suspend, while the cache still vouches
/// for it. From now on, one that hangs on being woken is given up and probed again, and one that
/// crashes then is probed again by the next process. Before any thread starts.
void guard_drivers();

}  // namespace mscope
