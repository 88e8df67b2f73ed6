#include "miniapps/dg_octree/solver/receivers.hpp"

#include "common/parallel/runtime.hpp"

namespace ridgepoint::dg {

void require_room_for_traces(const Problem& problem, Index steps) {
  const Index own = divide_up(std::ssize(problem.receivers), problem.comm.size());
  require_memory(
      problem.comm,
      24.0 * static_cast<double>(own * problem.sizes.unknowns) * static_cast<double>(steps),
      problem.config.receivers_where.text + ": recording the receivers at every step");
}

Receivers::Receivers(const Problem& problem, Index samples)
    : problem_(problem), width_(samples * problem.sizes.unknowns) {
  for (Index row = problem.comm.rank(); row < std::ssize(problem.receivers);
       row += problem.comm.size())
    rows_.push_back(row);
  traces_.resize(rows_.size() * width_);
}

void Receivers::attach(const Mesh& mesh) {
  probes_ = own_probes(problem_.basis, mesh, problem_.receivers);
}

void Receivers::record(const Solver& solver, Index sample) {
  const Index unknowns = problem_.sizes.unknowns;
  const int ranks = problem_.comm.size();
  for (const Probe& probe : probes_) {
    const Lane state = solver.state(probe.element);
    for (Index c = 0; c < unknowns; ++c) {
      double sum = 0;
      for (Index node = 0; node < std::ssize(probe.weights); ++node)
        sum += probe.weights[node] * state[node * unknowns + c];
      unsent_[static_cast<int>(probe.number % ranks)].push_back(
          {probe.number / ranks * width_ + sample * unknowns + c, sum});
    }
  }
}

void Receivers::flush() {
  if (problem_.receivers.empty()) return;
  for (const auto& [place, value] : joined(deliver(problem_.comm, std::exchange(unsent_, {}))))
    traces_[place] = value;
}

std::vector<double> Receivers::table(Index samples) const {
  std::vector<double> values;
  for (std::size_t row = 0; row < rows_.size(); ++row)
    std::copy_n(&traces_[row * width_], samples * problem_.sizes.unknowns,
                std::back_inserter(values));
  return values;
}

void Receivers::restore(std::span<const double> table) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::size_t width = table.size() / rows_.size();
    std::copy_n(&table[row * width], width, &traces_[row * width_]);
  }
}

}  // namespace ridgepoint::dg
