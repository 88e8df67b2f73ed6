// What a run says of itself: to people, and to the models.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"
#include "miniapps/xgc_push/setup/tokamak.hpp"

namespace ridgepoint::xgc {

Description describe(const Config& config, const Tokamak& tokamak, int ranks);

model::Kernel push_model(const Variant& variant, Index particles);

struct Memory {
  double rank = 0;
  double node = 0;  ///< once, besides that of its ranks
};

Memory modelled_bytes(const Config& config, const Variant& variant, double nodes, double triangles,
                      int ranks);
Memory modelled_bytes(const Config& config, const Variant& variant, const Tokamak& tokamak,
                      int ranks);

}  // namespace ridgepoint::xgc
