#include "miniapps/pvfmm_vlist/solver/memory.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"

namespace ridgepoint::fmm {

double bytes_per_rank(const Method& method, Index particles, int ranks) {
  const int components = density_components(method.quantity);
  const double own = static_cast<double>(particles) / ranks;
  const double unknowns = static_cast<double>(surface_points(method.order)) * components;
  const double spectrum =
      frequencies(2 * method.order - 1) * (method.vlist.single_precision ? 8 : 16);

  // A leaf is between an eighth full and full, and a seventh as many boxes lie above the leaves.
  const double usual_leaf = std::max(static_cast<double>(method.leaf_size()) / 4, 1.0);
  const double boxes = own / usual_leaf * 8 / 7;
  const double block =
      std::max(static_cast<double>(method.vlist.block),
               least_numbers_in_a_block / (16.0 * components * frequencies(2 * method.order - 1)));
  const double live_spectra = std::min(2 * boxes, 6 * std::pow(boxes, 2.0 / 3) + 32 * block);

  const double a_particle =
      (method.period ? 224 : 200) + 24 * (components + field_components(method.quantity));
  const double a_box = 600 + 2 * 8 * unknowns;
  double operators =
      8 * 2 * unknowns * unknowns + table_offsets * tensor_components(components) * spectrum;
  if (method.period) {
    const Costs costs(method.quantity, method.order);
    const Box cells = box_of(best_cells(*method.period, particles, method.leaf_size(), costs));
    operators += static_cast<double>(cells.size()) * frequencies(2 * method.order) *
                 (32 + 16 * components + 8 * tensor_components(components));
  }
  return own * a_particle + boxes * a_box + live_spectra * components * spectrum + operators;
}

}  // namespace ridgepoint::fmm
