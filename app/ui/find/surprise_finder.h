#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/widgets/notices.h"

namespace mscope {

/// Surprise me: searches in the background from a new seed, and opens what it finds.
class SurpriseFinder {
 public:
  SurpriseFinder(Navigation& navigation, Notices& notices)
      : navigation_(navigation), notices_(notices) {}

  void search();

  BackgroundJob job;

 private:
  Navigation& navigation_;
  Notices& notices_;
};

}  // namespace mscope
