// 3-D acoustics on the periodic unit cube with deal.II's matrix-free operators: the same scheme as
// dg_octree's, on Gauss-Lobatto points with upwind fluxes, in a cell-centric loop with the
// Runge-Kutta update fused. It prints nodes x stages a second, and the largest error.
//
//   peer LEVEL DEGREE WARP STEPS DT
#include <deal.II/base/mpi.h>
#include <deal.II/base/time_stepping.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/mapping_q_cache.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/matrix_free/fe_evaluation.h>
#include <deal.II/matrix_free/matrix_free.h>

// The library has no instances for the wider vectors.
#include <deal.II/matrix_free/dof_info.templates.h>
#include <deal.II/matrix_free/evaluation_template_face_factory.templates.h>
#undef dealii_matrix_free_evaluation_template_factory_templates_h  // these two share a guard
#include <deal.II/matrix_free/evaluation_template_factory.templates.h>
#include <deal.II/matrix_free/evaluation_template_factory_hanging_nodes.templates.h>
#include <deal.II/matrix_free/mapping_info.templates.h>
#include <deal.II/matrix_free/mapping_info_storage.templates.h>
#include <deal.II/matrix_free/matrix_free.templates.h>
#include <deal.II/matrix_free/shape_info.templates.h>

#include <iostream>

namespace {

using namespace dealii;
using Pack = VectorizedArray<double>;
using State = LinearAlgebra::distributed::Vector<double>;
using Cells = MatrixFree<3, double>;

constexpr double two_pi = 2 * numbers::PI;

/// next = solution + a slope, and then solution += b slope.
struct Stage {
  double a;
  double b;
};

template <int degree>
class Acoustics {
  static constexpr unsigned n = degree + 1;
  static constexpr unsigned nodes = n * n * n;
  using All = FEEvaluation<3, degree, n, 4>;
  using Pressure = FEEvaluation<3, degree, n, 1>;
  using Face = FEFaceEvaluation<3, degree, n, 4>;

 public:
  Acoustics(int level, double warp) : mapping_(warp == 0 ? 1 : degree) {
    GridGenerator::hyper_cube(mesh_, 0, 1, true);
    std::vector<GridTools::PeriodicFacePair<Triangulation<3>::cell_iterator>> joins;
    for (unsigned axis = 0; axis < 3; ++axis)
      GridTools::collect_periodic_faces(static_cast<Triangulation<3>&>(mesh_), 2 * axis,
                                        2 * axis + 1, axis, joins);
    mesh_.add_periodicity(joins);
    mesh_.refine_global(level);
    dofs_.distribute_dofs(FESystem<3>(FE_DGQ<3>(degree), 4));
    const auto warped = [&](const Triangulation<3>::cell_iterator& /*cell*/, const Point<3>& x) {
      const double shift =
          warp * std::sin(two_pi * x[0]) * std::sin(two_pi * x[1]) * std::sin(two_pi * x[2]);
      return Point<3>(x[0] + shift, x[1] + shift, x[2] + shift);
    };
    mapping_.initialize(MappingQ<3>(1), mesh_, warped, false);

    Cells::AdditionalData options;
    options.tasks_parallel_scheme = Cells::AdditionalData::none;
    options.mapping_update_flags = update_gradients | update_JxW_values | update_quadrature_points;
    options.mapping_update_flags_inner_faces = update_JxW_values | update_normal_vectors;
    options.mapping_update_flags_boundary_faces = options.mapping_update_flags_inner_faces;
    options.mapping_update_flags_faces_by_cells = options.mapping_update_flags_inner_faces;
    options.hold_all_faces_to_owned_cells = true;
    cells_.reinit(mapping_, dofs_, AffineConstraints<double>(), QGaussLobatto<1>(n), options);
    for (State* state : {&solution_, &current_, &next_}) cells_.initialize_dof_vector(*state);
    subtract_wave(0, -1);
    current_ = solution_;
  }

  void step(const std::vector<Stage>& stages, double dt) {
    for (const Stage& stage : stages) {
      const std::function<void(const Cells&, State&, const State&,
                               const std::pair<unsigned, unsigned>&)>
          task =
              [&](const Cells& /*cells*/, State& /*to*/, const State& /*from*/, const auto& range) {
                update(range.first, range.second, {stage.a * dt, stage.b * dt});
              };
      cells_.loop_cell_centric(task, next_, current_, false, Cells::DataAccessOnFaces::values);
      current_.swap(next_);
    }
  }

  /// It uses the solution up.
  double error(double time) {
    subtract_wave(time, 1);
    return solution_.linfty_norm();
  }

  [[nodiscard]] double all_nodes() const { return static_cast<double>(dofs_.n_dofs()) / 4; }

 private:
  void subtract_wave(double time, double factor) {
    All values(cells_);
    for (unsigned cell = 0; cell < cells_.n_cell_batches(); ++cell) {
      values.reinit(cell);
      values.read_dof_values(solution_);
      for (unsigned q = 0; q < nodes; ++q) {
        const auto x = values.quadrature_point(q);
        const Pack p = factor * std::sin(two_pi * (x[0] + x[1] + x[2] - std::sqrt(3.0) * time));
        for (unsigned c = 0; c < 4; ++c)
          values.begin_dof_values()[c * nodes + q] -= c == 0 ? p : p / std::sqrt(3.0);
      }
      values.set_dof_values(solution_);
    }
  }

  /// The gradient is in strong form and the divergence in weak form: six sweeps in all.
  void update(unsigned first, unsigned end, const Stage& stage) {
    All state(cells_);
    All result(cells_);
    Pressure pressure(cells_);
    Face own(cells_, true);
    Face other(cells_, false);
    AlignedVector<Pack> rates(4 * nodes);
    for (unsigned cell = first; cell < end; ++cell) {
      state.reinit(cell);
      state.read_dof_values(current_);
      Pack* const u = state.begin_dof_values();
      pressure.reinit(cell);
      pressure.evaluate(u, EvaluationFlags::gradients);
      for (unsigned q = 0; q < nodes; ++q) {
        const auto force = pressure.get_gradient(q) * -pressure.JxW(q);
        Tensor<1, 3, Pack> velocity;
        for (unsigned c = 0; c < 3; ++c) {
          rates[(c + 1) * nodes + q] = force[c];
          velocity[c] = u[(c + 1) * nodes + q];
        }
        pressure.submit_gradient(velocity, q);
      }
      pressure.integrate(EvaluationFlags::gradients, rates.data());
      for (unsigned face = 0; face < 6; ++face) {
        own.reinit(cell, face);
        other.reinit(cell, face);
        other.gather_evaluate(current_, EvaluationFlags::values);
        add_fluxes(own, other, &cells_.get_shape_info().face_to_cell_index_nodal(face, 0), u,
                   rates.data());
      }
      result.reinit(cell);
      result.read_dof_values(solution_);
      for (unsigned q = 0; q < nodes; ++q) {
        const Pack inverse_mass = 1.0 / state.JxW(q);
        for (unsigned place = q; place < 4 * nodes; place += nodes) {
          const Pack slope = rates[place] * inverse_mass;
          u[place] = result.begin_dof_values()[place] + stage.a * slope;
          result.begin_dof_values()[place] += stage.b * slope;
        }
      }
      result.set_dof_values(solution_);
      state.set_dof_values(next_);
    }
  }

  static void add_fluxes(const Face& own, const Face& other, const unsigned* face_nodes,
                         const Pack* u, Pack* rates) {
    for (unsigned a = 0; a < n * n; ++a) {
      const unsigned q = face_nodes[a];
      const auto normal = own.get_normal_vector(a);
      const auto theirs = other.get_value(a);
      Pack outward = 0;
      Pack beyond = 0;
      for (unsigned c = 0; c < 3; ++c) {
        outward += normal[c] * u[(c + 1) * nodes + q];
        beyond += normal[c] * theirs[c + 1];
      }
      const Pack jump = 0.5 * (theirs[0] - u[q] + outward - beyond);
      const Pack area = own.JxW(a);
      rates[q] -= area * (outward - jump);
      for (unsigned c = 0; c < 3; ++c) rates[(c + 1) * nodes + q] -= area * jump * normal[c];
    }
  }

  parallel::distributed::Triangulation<3> mesh_{MPI_COMM_WORLD};
  DoFHandler<3> dofs_{mesh_};
  MappingQCache<3> mapping_;
  Cells cells_;
  State solution_;
  State current_;
  State next_;
};

template <int degree>
void run(int level, double warp, int steps, double dt) {
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> c;
  TimeStepping::LowStorageRungeKutta<State>(TimeStepping::LOW_STORAGE_RK_STAGE5_ORDER4)
      .get_coefficients(a, b, c);
  std::vector<Stage> stages;
  for (std::size_t s = 0; s < b.size(); ++s)
    stages.push_back({s + 1 < b.size() ? a[s] : b[s], b[s]});

  Acoustics<degree> acoustics(level, warp);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) acoustics.step(stages, dt);
  const double seconds = Utilities::MPI::max(MPI_Wtime() - start, MPI_COMM_WORLD);
  const double error = acoustics.error(steps * dt);
  if (Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0)
    std::cout << acoustics.all_nodes() * steps * static_cast<double>(stages.size()) / seconds << ' '
              << error << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const std::map<std::string, void (*)(int, double, int, double)> by_degree{
      {"4", run<4>}, {"7", run<7>}, {"11", run<11>}};
  if (argc != 6 || by_degree.count(argv[2]) == 0) {
    std::cerr << "usage: peer LEVEL DEGREE WARP STEPS DT, for the degrees 4, 7 and 11\n";
    return 2;
  }
  by_degree.at(argv[2])(std::stoi(argv[1]), std::stod(argv[3]), std::stoi(argv[4]),
                        std::stod(argv[5]));
}
