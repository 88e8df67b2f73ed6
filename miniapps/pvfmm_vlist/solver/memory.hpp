// How much memory a run will take. It is a model, since the tree is not known beforehand.
#pragma once

#include "miniapps/pvfmm_vlist/solver/method.hpp"

namespace ridgepoint::fmm {

/// For `particles` sources and separate targets, spread evenly over the ranks.
double bytes_per_rank(const Method& method, Index particles, int ranks);

}  // namespace ridgepoint::fmm
