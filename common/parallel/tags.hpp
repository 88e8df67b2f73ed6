// The tags of all messages between two ranks.
#pragma once

namespace ridgepoint::tags {

inline constexpr int first_halo = 0;  ///< and 26 more: one for each direction of travel
inline constexpr int guards = 30;
inline constexpr int sizes = 31;  ///< of the messages that follow
inline constexpr int particles = 32;
inline constexpr int route = 33;
inline constexpr int sparse = 34;
inline constexpr int first_ghost_zone = 35;  ///< and one more
inline constexpr int ping = 37;

}  // namespace ridgepoint::tags
