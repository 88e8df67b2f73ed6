#include "miniapps/iwave_asg/kernels/variant.hpp"

#include <algorithm>

#include "common/base/error.hpp"

namespace ridgepoint::iwave {
namespace {

std::vector<Variant>& registry() {
  static std::vector<Variant> list;
  return list;
}

}  // namespace

const std::vector<Variant>& variants() { return registry(); }

void add_variant(Variant variant) {
  const auto place = std::ranges::upper_bound(registry(), variant.rung, {}, &Variant::rung);
  registry().insert(place, std::move(variant));
}

const Variant& find_variant(const std::string& name) {
  if (const auto count = std::ranges::count(variants(), name, &Variant::name); count != 1) {
    throw failure("{} variants are registered as '{}'", count, name);
  }
  return *std::ranges::find(variants(), name, &Variant::name);
}

}  // namespace ridgepoint::iwave
