// A program whose functions take known times, which it measures and prints itself.
//   shares serial SECONDS     heavy, medium and light take 60, 30 and 10 % of the time
//   shares ranks SECONDS      all ranks run `even`, and then rank 2 alone runs `planted`
//   shares threads SECONDS    one thread runs `lonely`, and then all threads share `even`
//   shares ends SECONDS       the same, but `lonely` runs only before the first parallel region
//   shares output SECONDS     all ranks run `even`, and then rank 0 runs `lonely` as the others end
// `ranks` and `output` need -DWITH_MPI. The others go without, as MPI takes time to load.
#ifdef WITH_MPI
#include <mpi.h>
#endif
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile double sink;

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

__attribute__((noinline)) void heavy(long turns) {
  double x = 1;
  for (long n = 0; n < turns; ++n) x = x * 0.999 + 1;  // the loop of heavy
  sink = x;
}

#define WORK(name, factor)                               \
  __attribute__((noinline)) void name(long turns) {      \
    double x = 1;                                        \
    for (long n = 0; n < turns; ++n) x = x * factor + 1; \
    sink = x;                                            \
  }
WORK(medium, 0.998)
WORK(light, 0.997)
WORK(even, 0.996)
WORK(planted, 0.995)
WORK(lonely, 0.994)

__attribute__((noinline)) double timed(void (*work)(long), long turns) {
  const double start = cpu_seconds();
  work(turns);
  return cpu_seconds() - start;
}

int main(int argc, char** argv) {
  enum { rounds = 10 };
  const long turns = (long)(strtod(argv[2], NULL) * 6e8 / rounds);
  if (strcmp(argv[1], "serial") == 0) {
    double seconds[3] = {0};
    for (int round = 0; round < rounds; ++round) {
      seconds[0] += timed(heavy, turns * 6 / 10);
      seconds[1] += timed(medium, turns * 3 / 10);
      seconds[2] += timed(light, turns / 10);
    }
    printf("{\"heavy\": %g, \"medium\": %g, \"light\": %g}\n", seconds[0], seconds[1], seconds[2]);
#ifdef WITH_MPI
  } else if (strcmp(argv[1], "ranks") == 0) {
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < rounds; ++round) {
      even(turns / 4);
      if (rank == 2) planted(turns / 2);
      MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
  } else if (strcmp(argv[1], "output") == 0) {
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    even(turns * rounds / 2);
    if (rank == 0) lonely(turns * rounds / 2);
    MPI_Finalize();
#endif
  } else if (strcmp(argv[1], "ends") == 0) {
    lonely(turns * rounds / 2);
#pragma omp parallel
    even(turns * rounds / 2 / omp_get_num_threads());
  } else {
    for (int round = 0; round < rounds; ++round) {
      lonely(turns / 2);
#pragma omp parallel
      even(turns / 2 / omp_get_num_threads());
    }
  }
  return 0;
}
