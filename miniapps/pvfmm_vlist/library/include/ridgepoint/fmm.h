/* Ridgepoint's fast multipole method, for C99. docs/fmm_library.md is its manual, and fmm.hpp has
 * the formulas.
 *
 * Points, forces, gradients and velocities are x, y and z for one point after another. Each rank
 * brings its own points, and may bring none. The calls that return a status are collective, and all
 * ranks get the same one. */
#ifndef RIDGEPOINT_FMM_H
#define RIDGEPOINT_FMM_H

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ridgepoint_fmm_status {
  RIDGEPOINT_FMM_OK = 0,
  RIDGEPOINT_FMM_FAILURE = 1,
  RIDGEPOINT_FMM_BAD_INPUT = 2,
  RIDGEPOINT_FMM_INACCURATE = 3 /* the accuracy cannot be reached */
};

enum ridgepoint_fmm_kernel { RIDGEPOINT_FMM_LAPLACE = 0, RIDGEPOINT_FMM_STOKES = 1 };

/* As the number of targets on all ranks: the targets are the sources. */
enum { RIDGEPOINT_FMM_AT_SOURCES = -1 };

/* Start from ridgepoint_fmm_defaults(). All ranks must give the same. */
typedef struct {
  int kernel;
  int gradient;       /* whether to compute that of the Laplace potential too */
  double accuracy;    /* the relative error of each output, in the L2 norm over all targets */
  double viscosity;   /* for Stokes */
  double periodic[3]; /* the sides of a periodic box, or three zeros for open space */
  int verify;         /* whether to measure the error, and to raise the order if it is too large */
} ridgepoint_fmm_options;

/* What is known about the last evaluation. */
typedef struct {
  int order;
  double error;          /* of the worst output, when it was last measured; NaN if it never was */
  double net_density[3]; /* the sum of the charges, in [0], or of the forces */
} ridgepoint_fmm_report;

typedef struct ridgepoint_fmm_plan ridgepoint_fmm_plan;

ridgepoint_fmm_options ridgepoint_fmm_defaults(void);

/* The points are copied. With MPI_COMM_NULL the plan runs in this process, and needs no MPI_Init.
 * NULL options stand for the defaults. After an error, *plan is NULL. */
int ridgepoint_fmm_create(MPI_Comm comm, const ridgepoint_fmm_options* options,
                          int64_t source_count, const double* sources, int64_t target_count,
                          const double* targets, ridgepoint_fmm_plan** plan);

/* From a charge or a force at each of this rank's sources, to the potential or the velocity at
 * each of its targets. `gradient` is needed only if the options ask for it. */
int ridgepoint_fmm_evaluate(ridgepoint_fmm_plan* plan, const double* densities, double* field,
                            double* gradient);

/* Takes new points, of any number. The order and the operators are kept. */
int ridgepoint_fmm_move(ridgepoint_fmm_plan* plan, int64_t source_count, const double* sources,
                        int64_t target_count, const double* targets);

ridgepoint_fmm_report ridgepoint_fmm_get_report(const ridgepoint_fmm_plan* plan);

/* Collective. NULL is allowed. */
void ridgepoint_fmm_destroy(ridgepoint_fmm_plan* plan);

/* Why this thread's last call failed. The text lasts until its next one does. */
const char* ridgepoint_fmm_message(void);

#ifdef __cplusplus
}
#endif

#endif
