// The declared flops, against a count made by running the formulas on a number type that counts.
#include "miniapps/pic_deposit/kernels/work.hpp"

#include "miniapps/pic_deposit/kernels/footprint.hpp"
#include "miniapps/pic_deposit/kernels/gather.hpp"
#include "tests/counted.hpp"
#include "tests/support.hpp"

namespace ridgepoint::pic {
namespace {

using test::Counted;

template <class Task>
double flops_of(Task task) {
  Counted::flops = 0;
  task();
  return static_cast<double>(Counted::flops);
}

TEST(Work, DeclaredFlopsAreThoseOfTheFormulas) {
  const Vector<Counted> x{};
  const Lattice lattice = Lattice::around({1, 1, 1}, 3);
  const std::vector<double> fields(lattice.size * field_width);
  EXPECT_EQ(boris_flops, flops_of([&] { boris<Counted>(x, {}, {}); }));
  EXPECT_EQ(move_flops, flops_of([&] { moved(x, x, x); }));
  for (const int p : {1, 2, 3}) {
    with_order(p, [&]<int order> {
      EXPECT_EQ(gather_flops.at(p - 1),
                flops_of([&] { gather<order>(fields.data(), lattice, lattice.node({}), x); }));
    });
    for (const Deposit deposit : {Deposit::esirkepov, Deposit::direct, Deposit::charge}) {
      with_scheme(deposit, p, [&]<Deposit scheme, int order> {
        using Print = Footprint<scheme, order, false>;
        const auto add = [](int /*component*/, auto /*node*/, Counted a, Counted b) {
          mul_add(a, b, Counted());
        };
        EXPECT_EQ(deposit_flops.at(static_cast<int>(scheme)).at(p - 1),
                  flops_of([&] { Print::for_each_term(Print::axes(x, x, Counted()), add); }));
      });
    }
  }
}

}  // namespace
}  // namespace ridgepoint::pic
