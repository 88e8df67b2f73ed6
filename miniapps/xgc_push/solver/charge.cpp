#include "miniapps/xgc_push/solver/charge.hpp"

#include "miniapps/xgc_push/kernels/invariants.hpp"

namespace ridgepoint::xgc {
namespace {

/// Linear along the field line, and in the triangle at each foot. A foot beyond the wall is drawn
/// back to the particle's own R and Z.
KOKKOS_INLINE_FUNCTION void add_charge(const DeviceFields& fields, const State<double>& state,
                                       int first_plane, Index* sums) {
  const SearchIn<DeviceMemory>& search = fields.search;
  const std::array<Foot<double>, 2> feet = feet_of(fields, state);
  const auto part = [](double share, Index whole) {
    return static_cast<Index>(std::rint(share * static_cast<double>(whole)));
  };
  const Index even = part(1 - std::abs(feet[0].ahead), charge_unit);
  for (int parity = 0; parity < 2; ++parity) {
    const Foot<double>& foot = feet[parity];
    const Index amount = parity == 0 ? even : charge_unit - even;
    if (amount == 0) continue;
    Place at{foot.r, foot.z};
    int triangle = search.locate(at);
    if (triangle == no_triangle) triangle = search.find(at = {state.r, state.z});
    if (triangle == no_triangle) continue;  // a push has missed a loss, which the check then shows
    const auto& [frame, corners] = fields.mesh.triangles[triangle];
    const Weights<double> w = weights_in(frame, at.r, at.z);
    const std::array<Index, 4> marks{0, part(w.rest(), amount), part(1 - w.second, amount), amount};
    const Index plane = static_cast<Index>(foot.plane) - first_plane;
    for (int c = 0; c < 3; ++c) {
      Kokkos::atomic_add(&sums[plane * fields.mesh.nodes.size() + corners[c]],
                         marks[c + 1] - marks[c]);
    }
  }
}

void add_charges(const DeviceFields& fields, const DeviceView<Particle>& particles, int first_plane,
                 Index* sums) {
  parallel_range(
      "deposit", std::ssize(particles),
      KOKKOS_LAMBDA(Index n) { add_charge(fields, particles(n).state, first_plane, sums); });
}

void copy_plane(const Index* from, Index nodes, bool adds, Index* to) {
  parallel_range("plane", nodes, KOKKOS_LAMBDA(Index n) { to[n] = (adds ? to[n] : 0) + from[n]; });
}

}  // namespace

Charge::Charge(const DeviceFields& fields, const Domains& domains)
    : fields_(fields),
      domains_(domains),
      nodes_(std::ssize(fields.mesh.nodes)),
      sums_(zeroed_view<Index>("charge", (domains.own_planes + 1) * nodes_)),
      exchange_(domains.round, sizeof(Index)) {
  const int ranks = domains.round.size();
  const int own = domains.round.rank();
  std::vector<Exchange::Link> links{{(own + 1) % ranks, tags::guards, tags::guards, nodes_, 0}};
  if (ranks > 2) links.push_back({(own + ranks - 1) % ranks, tags::guards, tags::guards});
  links.back().received = nodes_;
  exchange_.plan(std::move(links));
}

void Charge::deposit(const DeviceView<Particle>& particles) {
  const Region region("deposit");
  clear(sums_);
  add_charges(fields_, particles, domains_.first_plane, sums_.data());
  const Region exchange("exchange", Region::Kind::communication);
  if (domains_.within.size() > 1) sum_within_domain();
  pass_on_last_plane(exchange);
}

void Charge::sum_within_domain() {
  const HostView<Index> staged = messages_are_staged() ? copy_to_host(sums_) : HostView<Index>();
  const std::span<Index> sums = messages_are_staged() ? span_of(staged) : span_of(sums_);
  for (std::size_t first = 0; first < sums.size(); first += longest_message)
    domains_.within.reduce_in_place(
        sums.subspan(first, std::min(longest_message, sums.size() - first)), MPI_SUM);
  if (messages_are_staged()) Kokkos::deep_copy(sums_, staged);
}

void Charge::pass_on_last_plane(const Region& region) {
  const Index* const last = sums_.data() + domains_.own_planes * nodes_;
  exchange_.start(region, [&] { copy_plane(last, nodes_, false, exchange_.outgoing<Index>(0)); });
  exchange_.finish();
  copy_plane(exchange_.incoming<Index>(exchange_.links().size() - 1), nodes_, true, sums_.data());
}

}  // namespace ridgepoint::xgc
