// The declared flops, against a count made by running the kernel on a number type that counts.
#include "miniapps/iwave_asg/kernels/work.hpp"

#include "miniapps/iwave_asg/kernels/point_update.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "tests/counted.hpp"
#include "tests/support.hpp"

namespace ridgepoint::iwave {
namespace {

using test::Counted;

TEST(Work, DeclaredFlopsAreThoseThatTheKernelDoes) {
  const Kokkos::View<Counted*> values("values", 100);
  const Field<Counted> field{values, 40, 1, 1};
  const std::array<LayerSlots, 3> layers{{{1, 4, 2}, {2, 3, 4}, {0, 3, 2}}};
  Wavefield<Counted> w{.pressure = field, .bulk_modulus = field, .buoyancy = field};
  for (int axis = 0; axis < 3; ++axis) {
    w.velocity[axis] = field;
    w.gradient[axis].damping = w.divergence[axis].damping = {layers[axis], values, values, field};
  }
  const Box box = box_of({5, 5, 5});
  for (int r = 1; r <= largest_radius; ++r) {
    for (const Half which : {Half::velocity, Half::pressure}) {
      Counted::flops = 0;
      specialise(r, which, [&]<int radius, Half half> {
        for_each_point(
            box, [&](const Index3& at) { update_point<radius, half>(w, at[0], at[1], at[2]); });
      });
      EXPECT_EQ(work_of({.first = which, .boxes = {&box, 1}}, r, layers, 4).flops, Counted::flops);
    }
  }
}

TEST(Work, AStepMoves56BytesOr40IfFused) {
  const std::array<Box, 2> point{box_of({1, 1, 1}), box_of({1, 1, 1})};
  const auto bytes = [&](Half first, std::size_t stages) {
    constexpr LayerSlots none{0, 1, 0};
    return work_of({.first = first, .boxes = {point.data(), stages}}, 5, {none, none, none}, 4)
        .bytes;
  };
  EXPECT_EQ(bytes(Half::velocity, 1) + bytes(Half::pressure, 1), 56);
  EXPECT_EQ(bytes(Half::velocity, 2), 40);
}

}  // namespace
}  // namespace ridgepoint::iwave
