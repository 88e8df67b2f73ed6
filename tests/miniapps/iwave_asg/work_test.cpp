// The declared flops, against a count made by running the kernel on a number type that counts.
#include "miniapps/iwave_asg/kernels/work.hpp"

#include "miniapps/iwave_asg/kernels/point_update.hpp"
#include "miniapps/iwave_asg/kernels/system/point.hpp"
#include "miniapps/iwave_asg/kernels/system/work.hpp"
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

TEST(Work, SoAreThoseOfEveryUpdate) {
  Counted value;
  Update<Counted> u{.radius = 3,
                    .targets = {{&value, &value, &value}},
                    .buoyancy = {&value},
                    .shear_compliance = {&value},
                    .shear_loss = {&value},
                    .modulus = &value,
                    .modulus_loss = &value};
  for (int n = 0; n < 3; ++n) {
    u.terms[n] = {.field = &value, .slots = {0, 1, 0}};
    u.relaxation.memory[n][0] = u.relaxation.memory[n][1] = &value;
  }
  for (int kind = 0; kind < 8; ++kind) {
    u.relaxation.mechanisms = kind & 2;
    const Equation equation(
        {.elastic = kind % 2 == 1, .dimensions = 2 + kind / 4, .antiplane = kind % 2 == 1});
    for (const UpdateRule& rule : equation.rules) {
      u.law = rule.law;
      u.term_count = 3 - static_cast<int>(std::ranges::count(rule.sources, no_field));
      Counted::flops = 0;
      update_point(u, {});
      EXPECT_EQ(flops_per_point(u.law, u.term_count, u.radius, u.relaxation.mechanisms),
                Counted::flops);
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
