#include "base/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

#include "base/system.h"

namespace mscope {
namespace {

TEST(Parallel, LoopsOfSeveralThreadsEachDoEveryItemOnce) {
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (size_t count = 0; count < 200; ++count) {
        std::vector<int> visits(count);
        parallel_for(count, [&](size_t item) { ++visits[item]; });
        ASSERT_EQ(visits, std::vector<int>(count, 1));
      }
    });
  }
}

TEST(Parallel, ALoopGoesOnWhileAnotherHoldsEveryThread) {
  std::latch all_held(processor_threads());
  std::latch release(1);
  const std::jthread poster([&] {
    parallel_for(processor_threads(), [&](size_t) {
      all_held.count_down();
      release.wait();
    });
  });
  all_held.wait();
  std::atomic<int> done = 0;
  parallel_for(10, [&](size_t) { ++done; });
  release.count_down();
  EXPECT_EQ(done, 10);
}

TEST(Parallel, ASingleItemStaysOnItsThread) {
  std::thread::id used;
  parallel_for(1, [&](size_t) { used = std::this_thread::get_id(); });
  EXPECT_EQ(used, std::this_thread::get_id());
}

TEST(Parallel, AnExceptionReachesTheCaller) {
  const auto fail = [](size_t item) {
    if (item == 3) throw std::range_error("three");
  };
  EXPECT_THROW(parallel_for(1000, fail), std::range_error);
}

}  // namespace
}  // namespace mscope
