// Madelung's constant of rock salt, 1.747564594633, from a periodic box of 8 x 8 x 8 ions on any
// number of ranks.
#include <ridgepoint/fmm.hpp>

#include <cstdio>
#include <numbers>
#include <vector>

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  constexpr int side = 8;
  std::vector<double> positions;
  std::vector<double> charges;
  for (int ion = rank; ion < side * side * side; ion += ranks) {
    const std::array at{ion % side, ion / side % side, ion / side / side};
    positions.insert(positions.end(), at.begin(), at.end());
    charges.push_back((at[0] + at[1] + at[2]) % 2 == 0 ? 1 : -1);
  }

  {  // The plan has to end before MPI does.
    ridgepoint::fmm::Plan plan(MPI_COMM_WORLD, positions,
                               {.accuracy = 1e-9, .periodic = {{side, side, side}}});
    const std::vector<double> potential = plan.evaluate(charges).potential;
    if (rank == 0) std::printf("%.10f\n", -4 * std::numbers::pi * potential[0] / charges[0]);
  }
  MPI_Finalize();
}
