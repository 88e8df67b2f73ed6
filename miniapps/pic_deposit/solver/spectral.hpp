// The spectral solver on one subdomain: transforms of it and its guards, in double precision.
#pragma once

#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/solver/modes.hpp"

namespace ridgepoint {
class FftwGrid;
}

namespace ridgepoint::pic {

/// Its member templates are collective, and defined for float and double.
class Spectral {
 public:
  explicit Spectral(const Problem& problem);
  ~Spectral();

  /// Neither reads nor fills the guards of these grids.
  template <class T>
  void advance(const Grid<T>& fields, const Grid<T>& sources);

  /// Of E, at each node of the subdomain.
  template <class T>
  std::vector<double> divergence(const Grid<T>& fields);

 private:
  template <class T>
  void take(const Grid<T>& from, int components, int first);
  void forward(int components);
  template <class Task>
  void for_each_mode(Task task);
  [[nodiscard]] double& value(int component, const Index3& node);

  Box own_;
  std::array<Depth, 3> depths_;
  Box window_;
  double light_step_;  ///< c dt
  Guards<double> guards_;
  Vector<std::vector<Wave>> waves_;
  std::vector<FftwGrid> grids_;  ///< one for each member of a Mode
};

}  // namespace ridgepoint::pic
