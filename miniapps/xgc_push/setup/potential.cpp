#include "miniapps/xgc_push/setup/potential.hpp"

namespace ridgepoint::xgc {
namespace {

/// The widest range of the plasma's flux that the mesh covers and no wall cuts. A potential that
/// reached the wall would end there in a cliff.
std::array<double, 2> open_range(const Mesh& mesh, const std::vector<double>& flux) {
  const auto [least, most] = std::ranges::minmax(flux);
  std::vector<double> cuts{least, most};
  mesh.for_each_wall_edge([&](int node, int /*next*/) { cuts.push_back(flux[node]); });
  std::ranges::sort(cuts);
  std::array range{least, least};
  for (std::size_t n = 1; n < cuts.size(); ++n) {
    if (cuts[n] - cuts[n - 1] > range[1] - range[0]) range = {cuts[n - 1], cuts[n]};
  }
  return range;
}

}  // namespace

Potential::Potential(const Tokamak& tokamak, const PotentialConfig& config, int planes)
    : modes_(config.modes),
      spacing_(2 * std::numbers::pi / planes),
      nodes_(tokamak.mesh.nodes.size()) {
  const Equilibrium& map = tokamak.equilibrium;
  std::vector<double> flux;
  flux.reserve(nodes_.size());
  for (const Place& at : tokamak.mesh.nodes)
    flux.push_back(tokamak.separatrix.encloses(at) ? map.normalised_flux(at) : 1);
  const auto [inner, outer] = open_range(tokamak.mesh, flux);
  span_ = outer - inner;
  double weights = 0;
  for (const Mode& mode : modes_) weights += mode.weight;

  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    const Place at = tokamak.mesh.nodes[n];
    const Place from_axis{at.r - map.axis.r, at.z - map.axis.z};
    const double square = from_axis.r * from_axis.r + from_axis.z * from_axis.z;
    const double x = (flux[n] - inner) / (outer - inner);
    if (!(x > 0 && x < 1 && square > 0) || config.amplitude == 0) continue;
    const Flux<double> psi = flux_at(map, at);
    const Line<double> line = line_of(psi, toroidal_at(map, psi.value), at.r, 1);
    const double envelope = std::pow(4 * x * (1 - x), 2);
    peak_ = std::max(peak_, envelope);
    nodes_[n] = {config.amplitude / weights * envelope, std::atan2(from_axis.z, from_axis.r),
                 (from_axis.r * line.z - from_axis.z * line.r) / square};
  }
}

void Potential::fill(Index plane, std::span<NodeValue> values) const {
  const double phi = static_cast<double>(plane) * spacing_;
  std::ranges::transform(nodes_, values.begin(), [&](const Node& node) {
    NodeValue sum{0, 0};
    if (node.envelope == 0) return sum;
    for (const auto& [m, n, weight, phase] : modes_) {
      const double angle = m * node.theta - n * phi + phase;
      sum.potential += node.envelope * weight * std::cos(angle);
      sum.slope -= node.envelope * weight * std::sin(angle) * (m * node.winding - n) * spacing_;
    }
    return sum;
  });
}

}  // namespace ridgepoint::xgc
