#pragma once
namespace mscope {
struct Job;
}
