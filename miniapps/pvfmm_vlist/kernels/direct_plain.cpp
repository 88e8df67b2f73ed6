#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"

namespace ridgepoint::fmm {

void plain_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
               double* fields) {
  specialise(quantity, [&]<Quantity q> {
    for (const Point& target : targets) {
      std::array<double, field_components(q)> field{};
      for (const Sources& set : sources) {
        for (std::size_t n = 0; n < set.positions.size(); ++n) {
          add_pair<q>(target, shifted(set.positions[n], set.shift),
                      set.densities + n * density_components(q), field);
        }
      }
      for (const double value : field) *fields++ += value;
    }
  });
}

}  // namespace ridgepoint::fmm
