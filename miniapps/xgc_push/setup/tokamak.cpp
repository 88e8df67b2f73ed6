#include "miniapps/xgc_push/setup/tokamak.hpp"

#include <numbers>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/xgc_push/files/geqdsk.hpp"
#include "miniapps/xgc_push/files/mesh_files.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr Index most_file_bytes = Index{1} << 30U;
constexpr double bytes_a_triangle = 300;

TextFile load(const Comm& comm, const InputFile& file) {
  if (file.path.empty()) return {};
  std::string bytes;
  comm.on_root([&] {
    bytes = deck::at_key(file.where, [&] { return read_text(file.path, most_file_bytes); });
  });
  comm.broadcast(bytes);
  const std::string name = file.path.string();
  return comm.together([&] { return TextFile{name, text_lines(bytes, name)}; });
}

/// The largest change of the normalised flux in the plasma.
double flux_change(const Equilibrium& given, const Separatrix& separatrix, const FluxTable& table) {
  const Equilibrium smoothed = equilibrium_of(table);
  double change = 0;
  for_each_point(box_of({50, 200, 1}), [&](const Index3& at) {
    const Place place = separatrix.point((at[0] + 1.0) / 50, at[1] * std::numbers::pi / 100);
    change = max_abs(change, smoothed.normalised_flux(place) - given.normalised_flux(place));
  });
  return change;
}

/// On a coarse map, the filter reaches the shape of the plasma itself. The default then makes fewer
/// passes, and leaves the ripples to a shorter step. `is_kept` says that a checkpoint needs
/// `passes`.
FluxTable smoothed_table(Job& job, const FluxTable& table, std::optional<Index>& passes,
                         bool is_kept) {
  constexpr Index most_default_passes = 16;
  constexpr double most_default_change = 2e-3;
  constexpr double most_change = 1e-2;
  const Equilibrium given = equilibrium_of(table);
  const Separatrix separatrix(given);
  const bool is_default = !passes;
  for (passes = passes.value_or(most_default_passes); *passes > 0; *passes /= 2) {
    FluxTable smoothed = table;
    smoothed.smooth(*passes);
    const double change = flux_change(given, separatrix, smoothed);
    if (is_default && change > most_default_change) continue;
    if (change > most_change && !is_kept) {
      throw job.deck()["equilibrium"]["smoothing"].error(
          "{} passes would change the plasma's flux by {:.2g} % of its range, which makes it "
          "another equilibrium; use fewer, or leave the number to the program",
          *passes, 100 * change);
    }
    job.note(fmt::format(
        "{} of equilibrium.smoothing changed the plasma's flux by up to {:.1e} of its range",
        *passes == 1 ? "1 pass" : fmt::format("{} passes", *passes), change));
    return smoothed;
  }
  return table;
}

MeshSource within(const Equilibrium& map, MeshSource source) {
  for (int n = 0; n < std::ssize(source.nodes); ++n) {
    const Place at = source.nodes[n];
    if (map.covers(at) && at.r > 0) continue;
    throw bad_input(
        "{}: R = {:.6g}, Z = {:.6g} is outside the equilibrium, which has R from {:.6g} to {:.6g} "
        "and Z from {:.6g} to {:.6g} m",
        source.node_source(n), at.r, at.z, map.low.r, map.high.r, map.low.z, map.high.z);
  }
  return source;
}

/// Just beyond an edge without a neighbour, there must be no triangle.
void check_wall(const Tokamak& tokamak) {
  constexpr double nudge = 1e-6;
  tokamak.mesh.for_each_wall_edge([&](int from, int to) {
    const Place a = tokamak.mesh.nodes[from];
    const Place b = tokamak.mesh.nodes[to];
    for (const double t : {0.01, 0.25, 0.5, 0.75, 0.99}) {
      const int found = tokamak.search.find({std::lerp(a.r, b.r, t) + nudge * (b.z - a.z),
                                             std::lerp(a.z, b.z, t) - nudge * (b.r - a.r)});
      if (found == no_triangle) continue;
      const Corners& corners = tokamak.mesh.triangles[found].corners;
      if (std::ranges::count(corners, from) + std::ranges::count(corners, to) == 2) continue;
      throw bad_input(
          "{}: this triangle overlaps or touches an edge from the node at {}, and does not share "
          "it; does the mesh have duplicate nodes?",
          tokamak.source.triangle_source(found), tokamak.source.node_source(from));
    }
  });
}

}  // namespace

Tokamak::Tokamak(const FluxTable& table,
                 const std::function<MeshSource(const Separatrix&)>& make_mesh)
    : equilibrium(equilibrium_of(table)),
      separatrix(equilibrium),
      source(within(equilibrium, make_mesh(separatrix))),
      mesh(source),
      search(make_search(mesh)) {
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (const int found = search.find(mesh.centre(t)); found != t && found != no_triangle) {
      throw bad_input("{}: this triangle overlaps the one at {}", source.triangle_source(t),
                      source.triangle_source(found));
    }
  }
  check_wall(*this);
}

Identity Tokamak::identity() const {
  std::uint64_t hash = 0;
  const auto take = [&](const auto& values) {
    for (const double value : values) hash = checksum_term(hash, value);
  };
  for (const Place& node : mesh.nodes) take(std::array{node.r, node.z});
  for (const Triangle& triangle : mesh.triangles) take(triangle.corners);
  const std::uint64_t of_mesh = std::exchange(hash, 0);
  const Equilibrium& map = equilibrium;
  take(std::array{map.low.r, map.low.z, map.high.r, map.high.z, map.psi_axis, map.psi_edge});
  for (const Bicubic& cell : span_of(map.cells)) take(std::array{cell.coefficients[0]});
  for (const Cubic& piece : span_of(map.pieces)) take(std::array{piece[0]});
  return {{"mesh", "hash " + format_hash(of_mesh)}, {"equilibrium", "hash " + format_hash(hash)}};
}

std::unique_ptr<Tokamak> build_tokamak(Job& job, Config& config) {
  const Region region("setup");
  const Comm& comm = job.comm();
  const TextFile geqdsk = load(comm, config.geqdsk);
  const TextFile nodes = load(comm, config.nodes);
  const TextFile elements = load(comm, config.elements);
  for (const TextFile* file : {&nodes, &elements}) {
    if (file->ends_in_a_digit())
      job.warn(file->name + " has no newline after its last number, which may be cut short");
  }
  const Index cells = config.rings ? config.rings->cells : std::ssize(elements.lines);
  require_memory(comm, bytes_a_triangle * static_cast<double>(cells), "this mesh");
  constexpr const char* smoothing_key = "equilibrium.smoothing";
  const auto checkpoint = checkpoint_to_restore(job);
  if (checkpoint && !config.smoothing && !config.solovev) {
    const auto stored = parse_number(stored_identity(comm, *checkpoint, smoothing_key));
    if (stored) config.smoothing = static_cast<Index>(std::clamp(*stored, 0.0, 1e3));
  }
  // A run goes on in the field that it began in.
  constexpr const char* plateau_key = "equilibrium's plateau";
  const bool keep_plateau = checkpoint && stored_identity(comm, *checkpoint, plateau_key).empty();
  return comm.together([&] {
    const Geqdsk read =
        config.solovev ? Geqdsk{tabulate(*config.solovev)} : read_geqdsk(geqdsk, keep_plateau);
    for (const std::string& warning : read.warnings) job.warn(warning);
    if (read.had_plateau) {
      job.note(
          "the flux map is flat outside the plasma, so the flux there is continued from inside");
      config.identity.emplace_back(plateau_key, "replaced");
    }
    const FluxTable table =
        config.solovev ? read.table
                       : smoothed_table(job, read.table, config.smoothing, checkpoint.has_value());
    config.identity.emplace_back(smoothing_key, std::to_string(config.smoothing.value_or(0)));
    return std::make_unique<Tokamak>(table, [&](const Separatrix& separatrix) {
      return config.rings ? make_rings(separatrix, *config.rings) : read_mesh(nodes, elements);
    });
  });
}

}  // namespace ridgepoint::xgc
