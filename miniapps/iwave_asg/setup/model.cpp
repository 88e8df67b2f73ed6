#include "miniapps/iwave_asg/setup/model.hpp"

#include <cmath>
#include <deque>
#include <limits>

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/model_file.hpp"
#include "miniapps/iwave_asg/setup/seam.hpp"

namespace ridgepoint::iwave {
namespace {

std::vector<double> evaluate(const deck::Formula& formula, const Grid& grid, const Box& nodes) {
  std::vector<double> values(nodes.size());
  // Building a parser touches muParser's global state, so it is done before the threads start.
  const int threads = thread_count();
  std::deque<deck::Evaluator> evaluators;
  for (int n = 0; n < threads; ++n) evaluators.emplace_back(formula)(grid.origin);
  parallel_tasks("formula", threads, [&](Index n) {
    const Box share = nodes.with(2, nodes.lo[2] + part_begin(nodes.extent(2), threads, n),
                                 nodes.lo[2] + part_begin(nodes.extent(2), threads, n + 1));
    for_each_point(share, [&, &evaluator = evaluators[n]](const Index3& at) {
      values[nodes.offset(at)] = evaluator(grid.position(at));
    });
  });
  return values;
}

std::vector<double> generate(double Rock::* property, const Config& config, const Box& nodes) {
  const Grid& grid = config.grid;
  std::vector<double> values(nodes.size());
  parallel_tasks("seam", nodes.extent(1), [&](Index row) {
    const Index j = nodes.lo[1] + row;
    std::vector<SeamColumn> columns;
    for (Index i = nodes.lo[0]; i < nodes.hi[0]; ++i) {
      columns.emplace_back(grid.coordinate(0, i), grid.coordinate(1, j), config.seed);
    }
    for_each_point(nodes.with(1, j, j + 1), [&](const Index3& at) {
      values[nodes.offset(at)] =
          columns[at[0] - nodes.lo[0]].at(grid.coordinate(2, at[2])).*property;
    });
  });
  return values;
}

Sampler make_sampler(const Comm& comm, const Config& config, const Quantity& quantity,
                     double Rock::* property) {
  if (const auto* const constant = std::get_if<double>(&quantity.source)) {
    return [constant](const Box& nodes) { return std::vector(nodes.size(), *constant); };
  }
  if (const auto* const formula = std::get_if<deck::Formula>(&quantity.source)) {
    return [formula, &config](const Box& nodes) { return evaluate(*formula, config.grid, nodes); };
  }
  if (std::holds_alternative<SeamGenerator>(quantity.source)) {
    return [property, &config](const Box& nodes) { return generate(property, config, nodes); };
  }
  return open_model_file(comm, quantity, config.grid, config.model.broadcast);
}

}  // namespace

Box model_nodes(const Grid& grid, const Box& box, Index margin) {
  if (box.empty()) return {};
  const Box reach = box.grown(margin).relative_to(grid.model_box().lo);
  Box nodes;
  for (int axis = 0; axis < 3; ++axis) {
    nodes.lo[axis] = std::clamp<Index>(reach.lo[axis], 0, grid.points[axis] - 1);
    nodes.hi[axis] = std::clamp<Index>(reach.hi[axis], 1, grid.points[axis]);
  }
  return nodes;
}

Model::Model(const Comm& comm, const Config& config)
    : comm_(comm),
      config_(config),
      velocity_(make_sampler(comm, config, config.model.velocity, &Rock::velocity)),
      density_(make_sampler(comm, config, config.model.density, &Rock::density)) {}

ModelBlock Model::load(const Box& nodes) const {
  const Region region("model");
  return {config_.grid, nodes, load(config_.model.velocity, velocity_, nodes),
          load(config_.model.density, density_, nodes)};
}

std::vector<double> Model::load(const Quantity& quantity, const Sampler& sampler,
                                const Box& nodes) const {
  std::vector<double> values = sampler(nodes);
  if (!config_.double_precision) {
    for (double& value : values) value = static_cast<float>(value);
  }
  // The message names the first bad node of the whole model, whichever rank holds it.
  const auto bad =
      std::ranges::find_if(values, [](double v) { return !(v > 0 && std::isfinite(v)); });
  constexpr Index none = std::numeric_limits<Index>::max();
  const Box whole = box_of(config_.grid.points);
  const Index mine = bad == values.end() ? none : whole.offset(nodes.point(bad - values.begin()));
  const Index first = comm_.min(mine);
  comm_.together([&] {
    if (first == none || first != mine) return;
    const Index3 at = whole.point(first);
    throw quantity.where.error(
        "the value is {} at node [{}, {}, {}] (counted from 0), position {} m; it must be "
        "positive and finite everywhere",
        std::isnan(*bad) ? "NaN" : fmt::format("{:g}", *bad), at[0], at[1], at[2],
        format_point(config_.grid.position(at)));
  });
  return values;
}

}  // namespace ridgepoint::iwave
