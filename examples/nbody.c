/* A few leapfrog steps of a ball of stars that starts at rest and collapses, on any number of
 * ranks. The gravitational constant, the total mass and the radius are 1. The energy should stay
 * the same.
 *
 *   mpicc nbody.c $(pkg-config --cflags --libs ridgepoint-fmm) -lm -o nbody && mpirun -n 2 ./nbody
 */
#include <math.h>
#include <ridgepoint/fmm.h>
#include <stdio.h>
#include <stdlib.h>

enum { all_stars = 20000, steps = 5 };
static const double time_step = 0.01;
static const double pi = 3.14159265358979323846;

/* Every rank gets the same status, so all of them end here together. */
static void check(int status, int rank) {
  if (status == RIDGEPOINT_FMM_OK) return;
  if (rank == 0) fprintf(stderr, "nbody: %s\n", ridgepoint_fmm_message());
  MPI_Finalize();
  exit(status);
}

/* Stars spread evenly through the ball, so that no two are close enough to need short steps. */
static void place_star(int star, double* at) {
  const double radius = cbrt((star + 0.5) / all_stars);
  const double height = 2 * fmod(0.5 + star * 0.7548776662466927, 1) - 1;
  const double angle = 2 * pi * fmod(star * 0.5698402909980532, 1);
  at[0] = radius * sqrt(1 - height * height) * cos(angle);
  at[1] = radius * sqrt(1 - height * height) * sin(angle);
  at[2] = radius * height;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  static double position[3 * all_stars], velocity[3 * all_stars], mass[all_stars];
  static double potential[all_stars], gradient[3 * all_stars];
  int count = 0;
  for (int star = rank; star < all_stars; star += ranks, ++count) {
    place_star(star, &position[3 * count]);
    mass[count] = 1.0 / all_stars;
  }

  ridgepoint_fmm_options options = ridgepoint_fmm_defaults();
  options.gradient = 1;
  options.accuracy = 1e-5;
  ridgepoint_fmm_plan* plan = NULL;
  check(ridgepoint_fmm_create(MPI_COMM_WORLD, &options, count, position, RIDGEPOINT_FMM_AT_SOURCES,
                              NULL, &plan),
        rank);

  /* The library's potential is m / (4 pi r), so the acceleration is 4 pi times its gradient. */
  for (int step = 0; step <= steps; ++step) {
    check(ridgepoint_fmm_evaluate(plan, mass, potential, gradient), rank);
    double energy[2] = {0, 0};
    for (int n = 0; n < 3 * count; ++n) {
      if (step > 0) velocity[n] += time_step / 2 * 4 * pi * gradient[n];
      energy[0] += mass[n / 3] * velocity[n] * velocity[n] / 2;
      velocity[n] += time_step / 2 * 4 * pi * gradient[n];
      position[n] += time_step * velocity[n];
    }
    for (int n = 0; n < count; ++n) energy[1] -= mass[n] * 4 * pi * potential[n] / 2;
    MPI_Allreduce(MPI_IN_PLACE, energy, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
      printf("step %d: kinetic energy %.7f, total %.7f\n", step, energy[0], energy[0] + energy[1]);
    check(ridgepoint_fmm_move(plan, count, position, RIDGEPOINT_FMM_AT_SOURCES, NULL), rank);
  }

  ridgepoint_fmm_destroy(plan);
  MPI_Finalize();
  return 0;
}
