#include "miniapps/pic_deposit/run.hpp"

#include "common/app/driver.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/pic_deposit/output/describe.hpp"
#include "miniapps/pic_deposit/output/openpmd.hpp"
#include "miniapps/pic_deposit/output/outcome.hpp"
#include "miniapps/pic_deposit/output/reduced.hpp"
#include "miniapps/pic_deposit/output/state.hpp"
#include "miniapps/pic_deposit/sample.hpp"
#include "miniapps/pic_deposit/setup/advice.hpp"
#include "miniapps/pic_deposit/setup/resolution.hpp"
#include "miniapps/pic_deposit/setup/time_step.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {
namespace {

/// The rate over so many last steps shows what mixing has done to the speed.
constexpr Index final_steps = 20;

bool is_multiple(Index step, Index every) { return every > 0 && step % every == 0; }

/// The files that are due at this step, or those of the end of the run.
template <class T>
void write_files(const Job& job, Simulation<T>& simulation, bool is_end) {
  const Config& config = simulation.solver.problem().config;
  if (is_end ? config.output_at_end : is_multiple(simulation.step(), config.output_every))
    write_openpmd(job.folder(), simulation.solver);
  if (!config.reduced || !(is_end || is_multiple(simulation.step(), config.reduced->every))) return;
  write_reduced(job.folder(), simulation.solver, config.reduced->slice_axis);
  simulation.beams.add(simulation.solver);
  job.comm().on_root([&] { simulation.beams.write(job.folder(), config); });
}

template <class T>
bool after_step(const Job& job, Simulation<T>& simulation, bool saving) {
  const Config& config = simulation.solver.problem().config;
  const Index step = simulation.step();
  if (is_multiple(step, config.energy_every)) {
    simulation.log_energies();
    if (!std::isfinite(simulation.log.rows.back().energies.total())) return false;
  }
  if (saving || is_multiple(step, config.check_every)) {
    if (!all_passed(check_state(simulation))) return false;
    job.comm().on_root([&] { simulation.log.write(job.folder(), config); });
  }
  write_files(job, simulation, false);
  return true;
}

template <class T>
TimeLoop time_loop(const Job& job, Simulation<T>& simulation, FinalSteps& last) {
  const Config& config = simulation.solver.problem().config;
  return {.first = simulation.step(),
          .last = config.steps,
          .advance =
              [&](Index /*step*/) {
                simulation.solver.step();
                return simulation.step();
              },
          .after_step = [&](bool saving) { return after_step(job, simulation, saving); },
          .checkpoint = config.checkpoint,
          .save = [&](const auto& file) { save(simulation, file); },
          .timed =
              [&](double seconds) {
                if (simulation.step() > config.steps - final_steps) {
                  last.seconds += seconds;
                } else {
                  last.pushes_before = simulation.solver.pushes();
                }
              }};
}

/// Takes in the plasma that a window will come to, settles the time step, and refuses a grid that
/// does not suit the run. Returns the most particles that a later box may hold.
double choose_time_step(Job& job, Config& config, std::vector<Extremes>& species,
                        const std::string& stored_step) {
  const Comm& comm = job.comm();
  double particles_ahead = 0;
  if (config.window_start) {
    const Survey ahead = comm.together([&] {
      Config trial = config;
      settle_time(trial, species, stored_step);
      return survey_ahead(trial, comm);
    });
    const std::vector<Extremes> later = combined(comm, ahead.species);
    comm.together([&] { check_beams(config, species, later); });
    merge(species, later);
    particles_ahead = comm.max(ahead.particles);
  }
  comm.together([&] {
    check_resolution(job, config, species);
    check_pulses(job, config);
    settle_time(config, species, stored_step);
  });
  advise(job, config, species);
  return particles_ahead;
}

/// Refuses a run that would not fit, and settles its time step.
std::vector<Extremes> check_memory_and_time_step(Job& job, Config& config, const Problem& problem,
                                                 const FileValues& files) {
  const Comm& comm = job.comm();
  const auto require_room = [&](double particles) {
    double bytes = modelled_bytes(config, problem.partition, problem.variant, particles);
    if (job.options().verify)
      bytes += modelled_bytes(config, problem.partition, find_variant("reference"), particles);
    require_mirrored_memory(comm, bytes, "this run");
  };
  const Box own = config.ring().first_places(problem.partition.own);
  const double particles = comm.together([&] { return survey(config, files, own).particles; });
  require_room(problem.is_balanced() ? comm.sum(particles) / comm.size() : particles);

  std::vector<Extremes> species =
      combined(comm, comm.together([&] { return survey(config, files, own, own.size()).species; }));
  const auto checkpoint = checkpoint_to_restore(job);
  const std::string stored = checkpoint ? stored_identity(comm, *checkpoint, step_in_identity) : "";
  if (const double ahead = choose_time_step(job, config, species, stored); ahead > 0)
    require_room(ahead / comm.size());
  return species;
}

template <class T>
void start(Job& job, Simulation<T>& simulation, const FileValues& files,
           std::span<const Extremes> species) {
  const Config& config = simulation.solver.problem().config;
  double ahead = 0;
  for (const Extremes& each : species) ahead = std::max(ahead, each.charge_density);
  for (const std::string& note : simulation.start(files, config.window_start ? ahead : 0))
    job.note(note);
  const double electric = std::max(largest(simulation.solver, simulation.solver.fields().grid(), 3),
                                   strongest_laser(config.lasers));
  require_visible_moves(job, config, species, electric > noise_field(simulation) ? electric : 0);
}

const Variant& usable_variant(const Job& job) {
  const Variant& variant = find_variant(job.options().variant);
  job.comm().together([&] { require_on_device(variant.place != Place::host, variant.name); });
  return variant;
}

template <class T>
Outcome run_in(Job& job, Config& config) {
  const Problem problem(job.comm(), config, usable_variant(job));
  const auto checkpoint = checkpoint_to_restore(job);
  std::optional<FileValues> files(std::in_place, job.comm(), config, problem.cells_in_files());
  const std::vector<Extremes> species = check_memory_and_time_step(job, config, problem, *files);
  const simd::FlushDenormals flush(thread_count());
  const SampleCheck sample(problem.variant.name, [&] { return check_sample<T>(problem); });
  Simulation<T> simulation(problem);
  if (checkpoint) restore(simulation, *checkpoint);
  if (!checkpoint) start(job, simulation, *files, species);
  files.reset();
  job.begin_output();
  if (checkpoint) {
    job.comm().on_root([&] {
      job.output().remove_steps_after(simulation.step());
      simulation.beams.write(job.folder(), config);
    });
  }
  if (sample.passed() && !checkpoint && config.steps > 0) write_files(job, simulation, false);

  FinalSteps last;
  const auto assess = [&](const LoopEnd& end) {
    if (end.stopped.empty()) simulation.log_energies();
    if (sample.passed()) job.comm().on_root([&] { simulation.log.write(job.folder(), config); });
    Outcome outcome = outcome_of(simulation, check_state(simulation), end.seconds, last);
    if (end.stopped.empty() && sample.passed() && all_passed(outcome.checks))
      advise_on_gauss(job, config, outcome.checks);
    return outcome;
  };
  return Driver<>{.sample = sample,
                  .loop = time_loop(job, simulation, last),
                  .assess = assess,
                  .write = [&] { write_files(job, simulation, true); },
                  .verify = job.options().verify,
                  .against_reference =
                      [&] { return against_reference(simulation.solver, simulation.baseline); }}
      .run(job);
}

}  // namespace

Outcome run(Job& job) {
  Config config = job.comm().together([&] { return read_config(job.deck()); });
  return config.single ? run_in<float>(job, config) : run_in<double>(job, config);
}

/// The ranks of this job survey the box between them, and the plan deals its particles evenly.
Description plan(Job& job, int ranks) {
  const Comm& comm = job.comm();
  Config config = comm.together([&] { return read_config(job.deck()); });
  const Variant& variant = usable_variant(job);
  const Partition partition =
      comm.together([&] { return make_partition(config, variant, this_hardware(ranks), 0); });
  const Box share = box_of(config.cells).part(2, comm.size(), comm.rank());
  const FileValues files(comm, config, share);
  const Survey found = comm.together([&] { return survey(config, files, share); });
  std::vector<Extremes> species = combined(comm, found.species);
  const double particles =
      std::max(choose_time_step(job, config, species, {}), comm.sum(found.particles));
  Description description = describe(config, partition, fmt::format("about {:.0f}", particles));
  const double bytes = modelled_bytes(config, partition, variant, particles / ranks);
  description.emplace_back(
      "memory", fmt::format("about {} per rank if the particles are shared evenly (estimated)",
                            with_prefix(bytes, "B")));
  add_device_memory(description, bytes);
  return description;
}

}  // namespace ridgepoint::pic
