// The state on one mesh, and its steps in time.
#pragma once

#include <functional>

#include "common/model/kernel.hpp"
#include "miniapps/dg_octree/exchange/lane.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/setup/discretisation.hpp"
#include "miniapps/dg_octree/solver/probe.hpp"

namespace ridgepoint::dg {

class Solver {
 public:
  /// The state is `values`, as [element][node][unknown]; or without them, the problem's initial
  /// one. The problem must outlive it. Collective.
  Solver(const Problem& problem, Mesh mesh, const Variant& variant,
         std::optional<std::span<const double>> values);

  /// Collective.
  void step(double time, double dt);

  /// As [node][unknown].
  [[nodiscard]] Lane state(Index element) const { return lane_of(state_, element); }

  /// All elements' states, one after another.
  [[nodiscard]] std::vector<double> values() const;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Discretisation& discretisation() const { return discretisation_; }

  /// A stage, for the models.
  [[nodiscard]] model::Kernel kernel_model() const;

  /// The most that this rank's sources can add to the root of twice the energy, in a step.
  [[nodiscard]] double source_supply(double time, double dt) const;

 private:
  /// dq/dt for a wavelet of 1.
  struct Forcing {
    const Source* source;
    Index element;
    std::vector<double> slopes;
    double norm;
  };

  [[nodiscard]] Lane lane_of(const Buffer<double>& array, Index element) const;
  [[nodiscard]] Stage stage(double dt, double advance, double keep) const;
  [[nodiscard]] Forcing forcing(const Probe& probe) const;
  void set_state(std::optional<std::span<const double>> values);
  void run_stage(double time, Stage stage);
  void add_sources(double time, double dt) const;
  void set_exact_faces(double time) const;
  void run_mortars(std::span<const Index> batches) const;
  void run_elements(Stage stage, std::span<const Index> batches) const;

  const Problem& problem_;
  Mesh mesh_;
  const Variant& variant_;
  Discretisation discretisation_;
  const Operator& op_;
  Buffer<double> state_;
  Buffer<double> change_;  ///< zero between steps
  Buffer<double> traces_;
  Buffer<double> next_traces_;
  Buffer<double> scratch_;
  std::vector<Forcing> forcings_;
  Work work_;  ///< of a stage
};

}  // namespace ridgepoint::dg
