#include "miniapps/pvfmm_vlist/run.hpp"

#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/pvfmm_vlist/fmm_run.hpp"
#include "miniapps/pvfmm_vlist/output/describe.hpp"
#include "miniapps/pvfmm_vlist/sample.hpp"
#include "miniapps/pvfmm_vlist/scaling.hpp"
#include "miniapps/pvfmm_vlist/solver/memory.hpp"

namespace ridgepoint::fmm {
namespace {

Config read_deck(const Job& job) {
  return job.comm().together([&] {
    const Variant& variant = find_variant(job.options().variant);
    require_on_device(variant.on_device || variant.name == "reference", variant.name);
    return read_config(job.deck());
  });
}

/// Known beforehand only for a generator.
Index generated(const ParticleConfig& set) {
  const auto* const generator = std::get_if<Generator>(&set.origin);
  return generator != nullptr ? generator->count : 0;
}

Index count_of(const Job& job, const ParticleConfig& set) {
  return generated(set) > 0 ? generated(set) : load_particles(job.comm(), set).total;
}

Problem read_problem(Job& job) {
  const Region region("input", Region::Kind::io);
  Problem problem{job.comm(), read_deck(job)};
  const Config& config = problem.config;
  const auto require_room = [&](Index particles) {
    const double bytes = bytes_per_rank(config.method, particles, problem.comm.size());
    require_mirrored_memory(problem.comm, bytes, config.sources.where.text + ": this run");
  };
  require_room(generated(config.sources) + (config.targets ? generated(*config.targets) : 0));
  constexpr Index many = 1'000'000'000;
  const double bytes_a_particle = bytes_per_rank(config.method, many, 1) / many;
  problem.sources = load_particles(problem.comm, config.sources, bytes_a_particle);
  if (config.targets)
    problem.other_targets = load_particles(problem.comm, *config.targets, bytes_a_particle);
  if (generated(config.sources) == 0) require_room(problem.sources.total);
  return problem;
}

}  // namespace

Outcome run(Job& job) {
  const Problem problem = read_problem(job);
  job.begin_output();
  const Config& config = problem.config;
  if (config.mode == Mode::vlist) return FmmRun(job, problem).run_vlist();
  const Variant& variant = find_variant(job.options().variant);
  const SampleCheck sample(variant.name,
                           [&] { return check_sample(job.comm(), config.method, variant); });
  return FmmRun(job, problem).run_fmm(sample);
}

Description plan(Job& job, int ranks) {
  const Config config = read_deck(job);
  const Index sources = count_of(job, config.sources);
  const Index targets = config.targets ? count_of(job, *config.targets) : 0;
  Description lines = describe_input(config, config.method, sources, targets);
  lines.emplace_back(
      "partition",
      fmt::format("{} with equal work along the Morton curve; about {} particles per rank",
                  format_count(ranks, "rank"), divide_up(sources + targets, ranks)));
  lines.emplace_back("evaluations", std::to_string(config.evaluations));
  const double bytes = bytes_per_rank(config.method, sources + targets, ranks);
  lines.emplace_back("memory",
                     fmt::format("about {} per rank (estimated)", with_prefix(bytes, "B")));
  add_device_memory(lines, bytes);
  return lines;
}

Loads loads(Job& job, int ranks) {
  const Config config = read_deck(job);
  return estimated_loads(config, count_of(job, config.sources), ranks);
}

}  // namespace ridgepoint::fmm
