// A program that uses the installed library on two communicators, with Kokkos and OpenMP of its
// own. It prints only what has gone wrong.
#include <Kokkos_Core.hpp>
#include <omp.h>
#include <ridgepoint/fmm.h>
#include <ridgepoint/fmm.hpp>

#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>
#include <stdexcept>
#include <string>

namespace {

using ridgepoint::fmm::Plan;

void expect(bool condition, const char* what) {
  if (!condition) std::printf("wrong: %s\n", what);
}

template <class Task>
void expect_refusal(const char* text, Task task) {
  std::string message;
  try {
    task();
  } catch (const std::invalid_argument& error) {
    message = error.what();
  }
  expect(message.find(text) != std::string::npos, text);
}

/// The first rank brings nothing, and the others every so many of the points.
void try_uneven_shares(MPI_Comm comm, int rank, int ranks) {
  constexpr int count = 3000;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same on all ranks
  std::vector<double> all(4 * count);
  for (double& value : all) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  std::vector<double> positions;
  std::vector<double> charges;
  for (int n = count - rank; n >= 0 && rank > 0; n -= ranks - 1) {
    positions.insert(positions.end(), &all[4 * n], &all[4 * n + 3]);
    charges.push_back(all[4 * n + 3]);
  }
  Plan plan(comm, positions, {.accuracy = 1e-7});
  expect_refusal("nan", [&] { plan.move(std::vector<double>(3, rank == 1 ? NAN : 0)); });
  expect_refusal("were given", [&] { plan.evaluate(std::vector<double>(charges.size() + rank)); });
  const std::vector<double> potential = plan.evaluate(charges).potential;
  expect(potential.size() == charges.size(), "a result for each point");
  double error = 0;
  double size = 0;
  for (std::size_t t = 0; t < potential.size(); ++t) {
    double exact = 0;
    for (int s = 0; s < count; ++s) {
      const double r =
          std::hypot(positions[3 * t] - all[4 * s], positions[3 * t + 1] - all[4 * s + 1],
                     positions[3 * t + 2] - all[4 * s + 2]);
      exact += r > 0 ? all[4 * s + 3] / (4 * std::numbers::pi * r) : 0;
    }
    error = std::hypot(error, potential[t] - exact);
    size = std::hypot(size, exact);
  }
  expect(error <= 1e-7 * size, "the potential");
}

void try_errors_on_one_rank(MPI_Comm comm, int rank) {
  const std::vector<double> point{1.0 * rank, 0, 0};
  expect_refusal("same options", [&] { return Plan(comm, point, {.gradient = rank == 1}); });
  expect_refusal("all must",
                 [&] { return rank == 1 ? Plan(comm, point) : Plan(comm, point, point, {}); });
  ridgepoint_fmm_plan* plan = nullptr;
  const int status = ridgepoint_fmm_create(comm, nullptr, 1, rank == 1 ? nullptr : point.data(),
                                           RIDGEPOINT_FMM_AT_SOURCES, nullptr, &plan);
  expect(status == RIDGEPOINT_FMM_BAD_INPUT && plan == nullptr, "the status in C");
  expect(ridgepoint_fmm_message() == std::string("the sources of rank 1 are a null pointer"),
         "the message in C");
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<double> pair{0, 0, 0, 0, 0, 2};
  expect_refusal("MPI_Init", [&] { return Plan(MPI_COMM_WORLD, pair); });
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  omp_set_num_threads(3);
  int rank = 0;
  int ranks = 1;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Comm_rank(half, &rank);
  MPI_Comm_size(half, &ranks);

  // A receive of the program's own, which no message of the library may match.
  MPI_Request waiting = MPI_REQUEST_NULL;
  int received = 0;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
  try_uneven_shares(half, rank, ranks);
  try_errors_on_one_rank(half, rank);
  MPI_Send(&ranks, 1, MPI_INT, rank, 0, half);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  expect(received == ranks, "the program's message");
  expect(omp_get_max_threads() == 3, "the program's threads");
  expect(Kokkos::is_initialized(), "the program's Kokkos");
  Kokkos::finalize();
  MPI_Finalize();
}
