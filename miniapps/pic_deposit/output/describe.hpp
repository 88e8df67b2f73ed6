// A run in words, and the memory that it is expected to take.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"

namespace ridgepoint::pic {

/// `particles` is the text for their number.
Description describe(const Config& config, const Partition& partition,
                     const std::string& particles);

/// For a rank that holds so many particles.
double modelled_bytes(const Config& config, const Partition& partition, const Variant& variant,
                      double particles);

/// For a rank with so many particles and nodes.
std::vector<model::Kernel> kernel_models(const Config& config, const Variant& variant,
                                         Index particles, Index nodes);

}  // namespace ridgepoint::pic
