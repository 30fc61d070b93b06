#include <gmock/gmock.h>

#include "present/shader/shader_program.h"

namespace mscope {
namespace {

TEST(ShaderErrors, EachDriversFormGivesTheUsersLine) {
  EXPECT_EQ(errors_by_line(
                "0:101(3): warning: unused\n0:112(10): error: no x\n0:112(10): error:    x(int)\n",
                "a", 100),
            "a, line 12: error: no x");
  EXPECT_EQ(errors_by_line("0(112) : error C1008: no x\n", "a", 100),
            "a, line 12: error C1008: no x");
  EXPECT_EQ(errors_by_line("WARNING: 0:101: unused\nERROR: 0:112: no x\n", "a", 100),
            "a, line 12: no x");
  EXPECT_EQ(errors_by_line("error: no body\n", "a", 100), "a: error: no body");
}

}  // namespace
}  // namespace mscope
