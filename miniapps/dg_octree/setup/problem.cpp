#include "miniapps/dg_octree/setup/problem.hpp"

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/gridded.hpp"

namespace ridgepoint::dg {
namespace {

constexpr Index largest_mesh_file = Index{1} << 30U;

HexMesh read_hexes(Job& job, const MeshConfig& config) {
  HexMesh mesh;
  if (config.shape != Shape::file) return mesh;
  job.comm().on_root([&] {
    mesh = deck::at_key({config.where.text + ".file"}, [&] {
      return read_inp(read_text(config.file, largest_mesh_file), config.file.string());
    });
    if (mesh.crack.empty() || config.allows_cracks || job.options().restart) return;
    throw config.where.error(
        "{}, so no wave could pass there; merge the nodes, or set mesh.cracks to true if the gap "
        "is meant",
        mesh.crack);
  });
  for (const std::string& remark : mesh.remarks) job.warn(remark);
  job.comm().broadcast(mesh.vertices);
  job.comm().broadcast(mesh.hexes);
  return mesh;
}

/// A large brick takes long to build. A run needs at least two copies of each element's unknowns.
void require_room_for_trees(const Job& job, const Config& config) {
  constexpr double bytes_a_tree = 400;  // on every rank
  if (config.mesh.shape != Shape::brick) return;
  const auto trees = static_cast<double>(box_of(config.mesh.trees).size());
  const double values = std::ldexp(trees, 3 * config.mesh.level) * std::pow(config.degree + 1, 3) *
                        static_cast<double>(unknown_names(config.equation).size());
  const double state = job.options().action == Options::Action::run
                           ? 2 * sizeof(double) * values / job.comm().size()
                           : 0;
  require_memory(job.comm(), bytes_a_tree * trees + state,
                 fmt::format("{}: a brick of {:.0f} trees", config.mesh.where.text, trees));
}

TreePoint locate(const Trees& trees, const Point& position, const deck::Location& where) {
  if (const auto found = trees.locate(position)) return *found;
  throw where.error("the point {} lies outside the mesh; move it inside", format_point(position));
}

void open_files(Problem& problem) {
  const auto open = [&](Quantity& quantity) {
    if (quantity.file.empty()) return;
    quantity.window =
        problem.windows.emplace_back(std::make_shared<GridWindow>(problem.comm, quantity));
  };
  Config& config = problem.config;
  for (Quantity* quantity :
       {&config.material.density, &config.material.speed, &config.material.shear_speed})
    open(*quantity);
  std::ranges::for_each(config.initial, open);
  if (config.mesh.refine.level) open(*config.mesh.refine.level);
}

}  // namespace

Problem read_problem(Job& job) {
  const Comm& comm = job.comm();
  const Config config = comm.together([&] { return read_config(job.deck()); });
  require_room_for_trees(job, config);
  Problem problem{comm, config, Trees(config.mesh, read_hexes(job, config.mesh))};
  problem.config.identity.emplace_back("coarse mesh's checksum",
                                       format_hash(problem.trees.checksum()));
  comm.together([&] {
    for (const Source& source : config.sources)
      problem.sources.push_back(locate(problem.trees, source.position, source.where));
    for (std::size_t n = 0; n < config.receivers.size(); ++n)
      problem.receivers.push_back(locate(problem.trees, config.receivers[n],
                                         {fmt::format("{}[{}]", config.receivers_where.text, n)}));
  });
  open_files(problem);
  return problem;
}

}  // namespace ridgepoint::dg
