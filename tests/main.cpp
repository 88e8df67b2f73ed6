// GoogleTest under MPI: every rank runs every test, and the job fails if any rank does.
#include <gtest/gtest.h>

#include "common/parallel/runtime.hpp"

int main(int argc, char** argv) {
  const ridgepoint::Runtime runtime(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return ridgepoint::Comm::world().max(RUN_ALL_TESTS());
}
