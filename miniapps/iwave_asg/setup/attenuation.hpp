// Constant Q (Kjartansson, Journal of Geophysical Research 84, 1979). With time as exp(i w t), a
// wave whose phase speed is c at the frequency w0 feels the complex modulus
//
//     M(w) = rho c^2 cos^2(pi g / 2) (i w / w0)^(2 g),        tan(pi g) = 1 / Q.
//
// Over the sources' band, a few *mechanisms* of relaxation stand in for it:
//
//     M(w) = unrelaxed - loss * sum over l of y_l w_l / (w_l + i w).
//
// The w_l and y_l are the same everywhere, so the material needs only one more array for each Q.
// Each mechanism has a memory variable for each stress. The trapezoidal rule that advances those
// sees a slightly higher frequency than leapfrog does. The fit allows for that, so it is right
// after the error of the time steps has been removed.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

struct Mechanism {
  double decay;
  double gain;
};

struct LossyModulus {
  double unrelaxed;
  double loss;
};

struct Attenuation {
  std::vector<Mechanism> mechanisms;
  double lowest = 0;   ///< Hz, of the band
  double highest = 0;  ///< Hz
  double error = 0;    ///< the largest in that band, as a share of the imaginary part of M

  double centre_ratio = 1;  ///< the middle of the band, over model.q_frequency
  double overshoot = 0;     ///< there, (unrelaxed - Re M) / Im M
  double loss_factor = 0;   ///< there, loss / Im M

  /// From rho c^2 and 1 / Q.
  [[nodiscard]] LossyModulus modulus(double elastic, double inverse_q) const;
};

/// It takes the fewest mechanisms that are within 1.5 %, and fits best at the model's lowest Q.
Attenuation fit_attenuation(const Config& config, double largest_inverse_q, double dt);

/// The time step is chosen before the fit. This tells it what the fit will do at most.
class StiffeningBound {
 public:
  explicit StiffeningBound(const Config& config);

  /// The unrelaxed modulus over rho c^2.
  [[nodiscard]] double operator()(double inverse_q) const;

 private:
  double log_ratio_ = 0;
};

}  // namespace ridgepoint::iwave
