#include "miniapps/iwave_asg/scaling.hpp"

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/equation.hpp"
#include "miniapps/iwave_asg/setup/partition.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/solver/ghost_schedule.hpp"

namespace ridgepoint::iwave {
namespace {

int value_bytes_of(const Config& config) { return config.double_precision ? 8 : 4; }

/// Each half's messages travel while the other half is swept, but for the planes between them.
void add_ghost_zones(const Config& config, const Decomposition& cut, int rank, RankLoad& load) {
  const int bytes = value_bytes_of(config);
  const auto planes = static_cast<double>(cut.box(rank).extent(2));
  const auto between = static_cast<double>(round_up(config.radius, planes_at_once));
  for (const auto& faces : ghost_faces(cut, rank, config.radius, simd::native_bytes / bytes)) {
    std::vector<Index> messages;
    messages.reserve(faces.size());
    for (const GhostFace& face : faces) messages.push_back(face.edge.size());
    load.add_round(messages, bytes, 1, (1 - between / planes) / 2);
  }
}

/// A fused sweep covers the first exchange of a step, and the others have only a rim to cover them.
/// The mean of the two is taken as a quarter of the interior's step.
void add_halos(const Config& config, const Decomposition& cut, int rank, RankLoad& load) {
  const Box own = cut.box(rank);
  double interior = config.parallel.overlap ? 1 : 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Index rim = std::min<Index>(cut.parts[axis] - 1, 2) * config.radius;
    interior *= std::max(1 - static_cast<double>(rim) / static_cast<double>(own.extent(axis)), 0.0);
  }
  for (const Half half : {Half::velocity, Half::pressure}) {
    load.add_round(
        halo_messages(cut, rank, Equation(config.equation).halo_depths(half, config.radius)),
        value_bytes_of(config), 1, interior / 4);
  }
}

}  // namespace

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const deck::Node grid = deck["grid"];
  if (grid.has("points_per_rank")) return {};  // which grows with the ranks by itself
  if (!grid.has("points"))
    throw grid.error("--grow needs grid.points, and a model that is not a file");
  const Index3 points = grid["points"].integers(1, longest_axis);
  if (!grid.has("dimensions") || grid["dimensions"].integer(2, 3) == 3)
    return {grown_setting("grid.points", points, growth(points, factor))};
  const Index3 in_plane = growth({points[0], points[2], 1}, factor, 2);
  return {grown_setting("grid.points", points, {in_plane[0], 1, in_plane[1]})};
}

Loads loads(Job& job, int ranks) {
  const Request request = read_request(job, ranks);
  if (request.survey.exists())
    throw job.comm().shared(
        bad_input("--loads describes a single shot; remove 'survey' from the deck"));
  if (request.config.task != Task::model)
    throw job.comm().shared(bad_input("--loads describes only the task 'model'"));
  const Problem problem = decompose_problem(job, request, job.comm(), ranks, 0);
  const Variant& variant = find_variant(job.options().variant);
  const Tiles tiles = choose_tiles(problem, variant);
  return [problem, has_ghosts = uses_ghost_zones(problem, variant, tiles)](int rank) {
    const Config& config = problem.config;
    const Decomposition& cut = problem.decomposition;
    const auto points = static_cast<double>(cut.box(rank).size());
    RankLoad load{.work = points,
                  .relative_cost = step_cost(config, cut, rank, has_ghosts) / points};
    (has_ghosts ? add_ghost_zones : add_halos)(config, cut, rank, load);
    return load;
  };
}

double relative_cost(const Problem& problem, const Variant& variant, const Tiles& tiles) {
  const double own = step_cost(problem.config, problem.decomposition, problem.comm.rank(),
                               uses_ghost_zones(problem, variant, tiles));
  return problem.comm.sum(own) / static_cast<double>(box_of(problem.decomposition.points).size());
}

}  // namespace ridgepoint::iwave
