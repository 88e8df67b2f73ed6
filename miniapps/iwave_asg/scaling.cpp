#include "miniapps/iwave_asg/scaling.hpp"

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/equation.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"

namespace ridgepoint::iwave {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const deck::Node grid = deck["grid"];
  if (grid.has("points_per_rank")) return {};  // which grows with the ranks by itself
  if (!grid.has("points"))
    throw grid.error("--grow needs grid.points, and a model that is not a file");
  const Index3 points = grid["points"].integers(1, longest_axis);
  return {grown_setting("grid.points", points, growth(points, factor))};
}

Loads loads(Job& job, int ranks) {
  const Request request = read_request(job, ranks);
  if (request.survey.exists())
    throw job.comm().shared(
        bad_input("--loads describes a single shot; remove 'survey' from the deck"));
  const Problem problem = outline(job, request, job.comm(), ranks, 0);
  const Index value_bytes = problem.config.double_precision ? 8 : 4;
  return [cut = problem.decomposition, radius = problem.config.radius, value_bytes](int rank) {
    RankLoad load{.work = static_cast<double>(cut.box(rank).size())};
    for (const Half half : {Half::velocity, Half::pressure}) {
      for (const Index points : halo_messages(cut, rank, acoustics().halo_depths(half, radius))) {
        load.messages += 1;
        load.bytes += points * value_bytes;
      }
    }
    return load;
  };
}

}  // namespace ridgepoint::iwave
