#include "common/model/kernel.hpp"

#include <set>

namespace ridgepoint::model {
namespace {

double traffic(const Access& access, int value_bytes) {
  return (access.written ? 2 : 1) * (access.item_bytes > 0 ? access.item_bytes : value_bytes);
}

const char* idiom_of(const Access& access) {
  if (access.random) return access.written ? "scatter" : "gather";
  return access.reads.size() > 1 ? "stencil" : "stream";
}

int rows_of(const Access& access) {
  if (access.random) return 0;
  std::set<std::array<Index, 2>> rows;
  if (access.written) rows.insert({0, 0});
  for (const Index3& offset : access.reads) rows.insert({offset[1], offset[2]});
  return static_cast<int>(rows.size());
}

}  // namespace

double traffic(const Loop& loop, int value_bytes) {
  double bytes = 0;
  for (const Access& access : loop.arrays) bytes += traffic(access, value_bytes);
  return bytes;
}

void derive_idioms(Kernel& kernel) {
  double total = 0;
  for (const Loop& loop : kernel.loops) total += traffic(loop, kernel.value_bytes);
  for (const Loop& loop : kernel.loops) {
    int streams = 0;
    for (const Access& access : loop.arrays) {
      kernel.idioms[idiom_of(access)] += traffic(access, kernel.value_bytes) / total;
      streams += rows_of(access);
    }
    kernel.streams = std::max(kernel.streams, streams);
  }
}

}  // namespace ridgepoint::model
