// Checkpoints. Both calls are collective, and defined for float and double.
#pragma once

#include "miniapps/pic_deposit/simulation.hpp"

namespace ridgepoint::pic {

template <class T>
void save(const Simulation<T>& simulation, const std::filesystem::path& file);

/// Into a simulation that has not been started, on any number of ranks.
template <class T>
void restore(Simulation<T>& simulation, const std::filesystem::path& file);

}  // namespace ridgepoint::pic
