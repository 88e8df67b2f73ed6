// The parts of read_config() that have files of their own.
#pragma once

#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

ModelConfig read_model(const deck::Node& deck);
std::vector<Source> read_sources(const deck::Node& list, const Grid& grid);
ReceiverConfig read_receivers(const deck::Node& receivers, const Grid& grid);

/// A `record` key: one name or a list of them.
std::vector<Component> read_components(const deck::Node& record);

}  // namespace ridgepoint::iwave
