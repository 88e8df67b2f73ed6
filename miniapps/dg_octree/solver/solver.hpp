// The state on one mesh, and its steps in time.
#pragma once

#include <functional>

#include "common/model/kernel.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/setup/discretisation.hpp"
#include "miniapps/dg_octree/solver/exact_boundary.hpp"
#include "miniapps/dg_octree/solver/lane.hpp"
#include "miniapps/dg_octree/solver/sources.hpp"

namespace ridgepoint::dg {

class Solver {
 public:
  /// The state is `values`, as [element][node][unknown]; or without them, the problem's initial
  /// one. The problem must outlive it. Collective.
  Solver(const Problem& problem, Mesh mesh, const Variant& variant,
         std::optional<std::span<const double>> values);

  /// Collective.
  void step(double time, double dt);

  [[nodiscard]] ElementValues state() const { return elements_of(state_.device.data()); }

  /// Each call makes a fresh copy.
  [[nodiscard]] ElementValues state_on_host() const;

  /// All elements' states, one after another.
  [[nodiscard]] std::vector<double> values() const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Discretisation& discretisation() const { return discretisation_; }

  /// A stage, for the models.
  [[nodiscard]] model::Kernel kernel_model() const;

  /// The most that this rank's sources can add to the root of twice the energy, in a step.
  [[nodiscard]] double source_supply(double time, double dt) const {
    return sources_.supply(time, dt);
  }

 private:
  /// Numbers of batches on the device, as in Phases.
  struct DevicePhases {
    DeviceView<const Index> inner;
    DeviceView<const Index> outer;
  };

  [[nodiscard]] ElementValues elements_of(double* array) const {
    return {array, op_.lanes, problem_.element_size()};
  }
  [[nodiscard]] Stage stage(double dt, double advance, double keep) const;
  void set_state(std::optional<std::span<const double>> values);
  void run_stage(double time, Stage stage);
  void run_mortars(std::span<const Index> batches) const;
  void run_elements(Stage stage, std::span<const Index> batches) const;

  const Problem& problem_;
  Mesh mesh_;
  const Variant& variant_;
  Discretisation discretisation_;
  const Operator& op_;  ///< on the device
  DevicePhases elements_;
  DevicePhases mortars_;
  Mirrored<double> state_;
  DeviceView<double> change_;  ///< zero between steps
  DeviceView<double> traces_;
  DeviceView<double> next_traces_;
  DeviceView<double> scratch_;
  Transfer<double> ghosts_;
  Sources sources_;
  ExactBoundary boundary_;
  Work work_;  ///< of a stage
};

}  // namespace ridgepoint::dg
