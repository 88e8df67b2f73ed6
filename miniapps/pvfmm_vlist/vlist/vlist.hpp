// The V-list: M2L from multipoles to check values, by transform, product and inverse transform.
#pragma once

#include <functional>
#include <span>

#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/solver/method.hpp"
#include "miniapps/pvfmm_vlist/solver/operators.hpp"
#include "miniapps/pvfmm_vlist/tree/lists.hpp"

namespace ridgepoint::fmm {

/// Adds to the check values of the rank's own boxes. Both arrays are [node][point][component], in
/// the memory that the variant works in.
using VList = std::function<void(std::span<double> multipoles, std::span<double> check_values)>;

/// The tree must outlive the result.
VList make_vlist(const Octree& tree, const Lists& lists, Operators& operators,
                 const Variant& variant, const VListOptions& options);

}  // namespace ridgepoint::fmm
