// The check that every run makes of its kernels.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/setup/problem.hpp"

namespace ridgepoint::dg {

/// Takes a step with the variant and with `reference`, on small meshes that have hanging faces and
/// every kind of element, with the problem's equation and degree. Collective.
Check check_sample(const Problem& problem, const Variant& variant);

}  // namespace ridgepoint::dg
