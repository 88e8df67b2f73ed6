// A generated look-alike of the SEAM Phase I deep-water model, 35 x 40 x 15 km: water 800 to
// 2000 m deep, folded and layered sediments, and a rugose salt body that rises from a mother
// salt. It shares no data with SEAM. A pure function of position, so each rank makes its own part.
#pragma once

#include <cstdint>

namespace ridgepoint::iwave {

struct Rock {
  double velocity;        ///< m/s, from 1490 to 4900
  double density;         ///< kg/m^3
  double shear_velocity;  ///< m/s: 0, or from 600 to 2800
  double q;
  double shear_q;
};

/// The horizons under one point of the surface, which serve every depth there.
class SeamColumn {
 public:
  SeamColumn(double x, double y, std::uint64_t seed);

  [[nodiscard]] Rock at(double depth) const;

 private:
  [[nodiscard]] Rock sediment(double depth) const;

  std::uint64_t layer_key_;
  double sea_floor_;
  double fold_;  ///< how far the deep strata are lifted
  double salt_top_;
  double salt_base_;  ///< above the top where there is no salt body
  double mother_salt_top_;
  double basement_top_;
};

}  // namespace ridgepoint::iwave
