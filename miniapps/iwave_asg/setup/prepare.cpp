#include "miniapps/iwave_asg/setup/prepare.hpp"

#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "common/seismic/geometry_files.hpp"
#include "miniapps/iwave_asg/config/data_geometry.hpp"
#include "miniapps/iwave_asg/output/images.hpp"
#include "miniapps/iwave_asg/output/segy_traces.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/setup/advice.hpp"
#include "miniapps/iwave_asg/setup/partition.hpp"
#include "miniapps/iwave_asg/solver/receivers.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Index scan_block_edge = 200;
constexpr Index sample_block_edge = 64;
constexpr Index most_scanned_blocks_a_rank = 64;

Box blocks_of(const Box& whole, Index edge) {
  Box blocks;
  for (int axis = 0; axis < 3; ++axis) blocks.hi[axis] = divide_up(whole.hi[axis], edge);
  return blocks;
}

/// A run that is continued is never refused for its accuracy: its user has the results so far.
void settle_time(Job& job, const Request& request, Problem& problem, const Model& model) {
  const Config& config = problem.config;
  ModelBounds& bounds = problem.bounds;
  bounds.merge(problem.comm);
  bounds.varies = varying_axes(model.all_fields());
  problem.comm.together([&] {
    for (const auto& warning :
         model.check_units(bounds.velocity, bounds.density, bounds.shear_velocity))
      job.warn(warning);
    problem.time = make_time_axis(config, bounds);
    check_trace_formats(config, problem.time);
    const double offset = request.survey.longest_offset(request.config);
    if (config.equation.elastic && !bounds.has_solid_top)
      check_fluid_surface(request.config, request.survey);
    if (!request.is_continued) check_time_axis(config, problem.time);
    if (!request.is_continued && config.models_waves())
      require_accuracy(config, bounds, problem.time, offset);
    problem.accuracy = estimate_accuracy(config, bounds, problem.time, offset);
    if (config.time.correction)
      problem.correction = plan_correction(config, problem.time, problem.accuracy);
    if (config.equation.lossy)
      problem.attenuation = fit_attenuation(config, bounds.largest_loss, problem.time.dt);
  });
  if (problem.comm.is_root()) advise(job, problem);
}

/// An inversion keeps one time step, which has to suit its fastest model.
void allow_for_inversion(ModelBlock block, const Box& box, Problem& problem) {
  constexpr std::array usual_bounds{0.7, 1.3};
  ModelBounds& bounds = problem.bounds;
  const auto given = problem.config.imaging.inversion.bounds;
  bounds.allowed = given ? Range{(*given)[0], (*given)[1]}
                         : Range{usual_bounds[0] * problem.comm.min(bounds.velocity.min),
                                 usual_bounds[1] * problem.comm.max(bounds.velocity.max)};
  for (double& velocity : block.velocity) velocity = std::max(velocity, bounds.allowed.max);
  bounds.fastest = std::max(bounds.fastest, bounds.allowed.max);
  const VelocityHistogram of_start = bounds.histogram;
  bounds.include(block, box, problem.config);
  bounds.histogram = of_start;
}

/// By a lower bound, which needs no pass over the receivers.
void require_room_for_traces(const Comm& comm, const Config& config, Index samples) {
  const auto traces =
      static_cast<double>(config.receivers.count() * std::ssize(config.receivers.components));
  require_memory(
      comm,
      traces / comm.size() * (bytes_of_a_receiver + sizeof(float) * static_cast<double>(samples)),
      fmt::format("{}: a run with {} traces{}", config.receivers.where.text,
                  config.receivers.count(),
                  samples > 0 ? fmt::format(" of {} samples or more", samples) : ""));
}

/// The whole model can only have a shorter step than one column of it.
void check_by_one_column(const Comm& comm, Config config) {
  config.model.broadcast = false;
  const Index3& points = config.grid.points;
  TimeAxis axis{.dt = config.time.dt.value_or(0)};
  if (!config.time.dt) {
    Box column = comm.is_root() ? box_of(points) : Box{};
    for (const int across : {0, 1})
      column = column.clipped(across, points[across] / 2, points[across] / 2 + 1);
    const double fastest = comm.max(Model(comm, config).load(column).velocities.max);
    axis.dt = config.time.cfl * courant_limit(fastest, config.grid, config.radius);
  }
  axis = comm.together([&] { return with_counts(axis, config); });
  require_room_for_traces(comm, config, axis.samples);
}

/// Counts the receivers of a long file, which is far quicker than reading them.
void require_room_for_file(const Job& job) {
  constexpr Index quickly_read = 100'000;
  const Comm& comm = job.comm();
  const deck::Node file = job.deck()["receivers"]["file"];
  if (!file.given()) return;
  Index count = 0;
  comm.on_root([&] { at_key(file.location(), [&] { count = count_receivers(file.file()); }); });
  count = comm.max(count);
  if (count < quickly_read) return;
  deck::Node deck = job.deck();
  std::erase_if(std::ranges::find(deck.children, "receivers", &deck::Node::name)->children,
                [](const deck::Node& key) { return key.name == "file"; });
  Config config = comm.together([&] { return read_config(deck, comm.size()); });
  config.receivers.points.spreads.push_back({{}, {}, {count, 1, 1}, true});
  check_by_one_column(comm, config);
}

/// A checkpoint in the job's folder, or the mark of a finished shot; empty if there is none.
std::filesystem::path any_stored_state(const Job& job) {
  for (const char* name : {finished_name, checkpoint_name}) {
    for (const std::filesystem::path file : job.output().matching_files()) {
      if (file.filename() == name) return job.folder() / file;
    }
  }
  return {};
}

/// The fields in a checkpoint fit only the wavelets and the model that made them. A checkpoint that
/// does not name the correction or the averaging was made without.
void continue_as_begun(Job& job, Request& request) {
  Config& config = request.config;
  const auto from_root = [&](auto ask) {
    bool answer = false;
    job.comm().on_root([&] { answer = ask(); });
    return job.comm().any(answer);
  };
  std::filesystem::path file;
  if (from_root([&] { return (file = any_stored_state(job)).empty(); })) return;
  const auto began_with = [&](const char* key) {
    return from_root([&] { return !stored_identity(Comm::self(), file, key).empty(); });
  };
  const bool correction = began_with("time.correction");
  const bool averaging = began_with("model.averaging");
  if (correction != config.time.correction || averaging != config.model.averaging) {
    job.note(
        fmt::format("the run continues as it began, with time.correction {} and "
                    "model.averaging {}",
                    correction, averaging));
  }
  config.time.correction = correction;
  config.model.averaging = averaging;
  request.is_continued = true;
}

}  // namespace

Request read_request(Job& job, int ranks) {
  if (job.options().action == Options::Action::run) require_room_for_file(job);
  Request request;
  job.comm().together([&] {
    request.config = read_config(job.deck(), ranks);
    if (!reads_data(request.config.task)) request.survey = read_survey(job.deck(), request.config);
    check_image_formats(request.config);
  });
  if (reads_data(request.config.task)) {
    const DataConfig& data = request.config.imaging.data;
    request.data = at_key(data.where, [&] { return scan_data(job.comm(), data.file); });
    job.comm().together(
        [&] { request.survey = fit_to_data(job.deck(), request.data, request.config); });
  }
  if (job.options().action == Options::Action::run)
    require_room_for_traces(job.comm(), request.config, 0);
  if (job.options().restart) continue_as_begun(job, request);
  if (!request.is_continued)
    job.comm().together([&] { check_geometry(request.config, request.survey); });
  request.groups =
      static_cast<int>(std::min<Index>({request.survey.groups, request.shots(), ranks}));
  // Groups that add up their images have to be cut alike.
  while (reads_data(request.config.task) && ranks % request.groups != 0) --request.groups;
  if (request.groups < request.survey.groups) {
    job.note(
        fmt::format("with {} and {}, the survey runs in {} instead of "
                    "the {} that survey.groups asks for",
                    format_count(ranks, "rank"), format_count(request.shots(), "shot"),
                    format_count(request.groups, "group"), request.survey.groups));
  }
  return request;
}

Problem decompose_problem(Job& job, const Request& request, const Comm& comm, int ranks,
                          Index shot) {
  return comm.together([&] {
    Problem problem{.comm = comm, .config = request.survey.shot(request.config, shot)};
    problem.decomposition = partition(problem.config, ranks);
    const auto& asked = problem.config.parallel.decomposition;
    if (asked && *asked != problem.decomposition.parts) {
      job.note(
          fmt::format("the deck's decomposition, {}, does not match the {} of this run; "
                      "using {} instead",
                      format_shape(*asked), format_count(ranks, "rank"),
                      format_shape(problem.decomposition.parts)));
    }
    return problem;
  });
}

void refuse_long_runs(const Comm& comm, const Problem& problem) {
  constexpr Index quickly_loaded = 1'000'000;
  if (problem.decomposition.box(0).size() >= quickly_loaded)
    check_by_one_column(comm, problem.config);
}

VerticalScheme make_vertical_scheme(const Problem& problem, const ModelBlock& block) {
  const bool has_surface = problem.config.grid.free_surface;
  const bool is_solid = problem.bounds.has_solid_top;
  VerticalScheme scheme(problem.config.radius, !has_surface ? Top::absorbing
                                               : is_solid   ? Top::solid_surface
                                                            : Top::fluid_surface);
  scheme.has_ceiling = problem.bounds.has_ceiling;
  if (!problem.bounds.has_sea_floor()) return scheme;
  const Index3& parts = problem.decomposition.parts;
  const Comm stack =
      problem.comm.split(problem.comm.rank() % static_cast<int>(parts[0] * parts[1]));
  scheme.sea_floor = std::make_shared<const SeaFloor>(stack, block);
  return scheme;
}

ModelBlock load_model(Job& job, const Request& request, Problem& problem) {
  const Config& config = problem.config;
  const Box nodes = model_nodes(config.grid, problem.subdomain(), model_margin(config));
  const Model model(problem.comm, config);
  ModelBlock block = model.load(nodes);
  problem.bounds.include(block, problem.subdomain(), config);
  if (config.task == Task::invert) allow_for_inversion(block, problem.subdomain(), problem);
  settle_time(job, request, problem, model);
  problem.vertical = make_vertical_scheme(problem, block);
  return block;
}

void scan_model(Job& job, const Request& request, Problem& problem) {
  Config config = problem.config;
  config.model.broadcast = false;  // which would read the whole file for each block
  const Comm& comm = problem.comm;
  const Model model(comm, config);

  const Box whole = box_of(problem.decomposition.points);
  const Index most = most_scanned_blocks_a_rank * comm.size();
  Box blocks = blocks_of(whole, scan_block_edge);
  // Any part of a file may be damaged. A formula that cannot be scanned whole is only sampled.
  const bool has_file = std::ranges::any_of(model.all_fields(), [](const ModelField& field) {
    return std::holds_alternative<ModelFile>(field.quantity().source);
  });
  if (blocks.size() > most && !has_file) blocks = blocks_of(whole, sample_block_edge);
  const Index scanned = std::min(blocks.size(), most);
  for (Index n = comm.rank(); n < round_up(scanned, comm.size()); n += comm.size()) {
    Box box = n < scanned ? whole : Box{};
    for (int axis = 0; axis < 3 && n < scanned; ++axis) {
      box = box.part(axis, blocks.hi[axis],
                     blocks.point(part_begin(blocks.size(), scanned, n))[axis]);
    }
    const Box nodes = model_nodes(config.grid, box, model_margin(config));
    ModelBlock block = model.load(nodes);
    problem.bounds.include(block, box, config);
    if (config.task == Task::invert) allow_for_inversion(std::move(block), box, problem);
  }
  if (scanned < blocks.size()) {
    job.note(fmt::format(
        "only {} of the model's {} blocks were checked, so the time step is an estimate", scanned,
        blocks.size()));
  }
  settle_time(job, request, problem, model);
}

}  // namespace ridgepoint::iwave
