/* Lytikos for C: dense LU and Cholesky on block-cyclic memory, and the Helmholtz equation.
 *
 * Start MPI first. A call that takes a communicator or a handle is collective unless it says
 * otherwise, and returns the same status on every rank. Destroy all handles before MPI_Finalize.
 * Options are words such as "method=direct tolerance=1e-8", or NULL. A complex number is two reals.
 */
#ifndef LYTIKOS_H
#define LYTIKOS_H

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg) */

/* Positive ones are numerical outcomes, and negative ones errors. */
typedef enum {
  LYTIKOS_OK = 0,
  LYTIKOS_SINGULAR = 1,
  LYTIKOS_NOT_POSITIVE_DEFINITE = 2,
  LYTIKOS_NOT_FINITE = 3,
  LYTIKOS_BREAKDOWN = 4,
  LYTIKOS_NOT_CONVERGED = 5,
  LYTIKOS_INACCURATE = 6,
  LYTIKOS_INVALID_ARGUMENT = -1,
  LYTIKOS_OUT_OF_MEMORY = -2,
  LYTIKOS_ERROR = -3
} lytikos_status;

/* Why this thread's last call that returns a status failed. After LYTIKOS_OK, its warnings, one on
 * each line, or "". It lasts until the next such call. */
const char* lytikos_message(void);

/* Dense matrices */

typedef struct lytikos_grid lytikos_grid;
typedef struct lytikos_factor lytikos_factor;

/* Puts the ranks in `rows` x `columns`, row by row. A zero is for the library to choose. The option
 * order=columns numbers them column by column. */
lytikos_status lytikos_grid_create(MPI_Comm comm, int rows, int columns, const char* options,
                                   lytikos_grid** grid);
/* Its factors may outlive it. As all destroying calls do, it accepts NULL. */
void lytikos_grid_destroy(lytikos_grid* grid);

typedef enum {
  LYTIKOS_FLOAT,
  LYTIKOS_DOUBLE,
  LYTIKOS_COMPLEX_FLOAT,
  LYTIKOS_COMPLEX_DOUBLE
} lytikos_scalar;
typedef enum { LYTIKOS_PLAIN, LYTIKOS_TRANSPOSE, LYTIKOS_ADJOINT } lytikos_op;
typedef enum { LYTIKOS_ROWS, LYTIKOS_COLUMNS } lytikos_axis;

/* Describes the caller's memory, in ScaLAPACK's layout. Fields that are left zero do no harm. */
typedef struct {
  lytikos_scalar scalar;
  int64_t rows, columns;
  /* The order of the square blocks. */
  int64_t block;
  /* This rank's entries, column by column, and the entries from one column's start to the next. */
  void* local;
  int64_t stride;
  /* The process row and column that hold the first entry. */
  int first_row, first_column;
  /* Whether `local` is in the memory of this rank's GPU. */
  int on_device;
} lytikos_matrix;

/* How many rows or columns this rank has of `size`, where `first` holds the first block; and the
 * global index of one of them, counted from 0. They do not communicate, and give -1 for nonsense.
 */
int64_t lytikos_local_size(const lytikos_grid* grid, lytikos_axis axis, int64_t size, int64_t block,
                           int first);
int64_t lytikos_global_index(const lytikos_grid* grid, lytikos_axis axis, int64_t local,
                             int64_t block, int first);

/* The factor lives in the memory of `a`, so leave that alone until it is destroyed. With refine=on
 * or precision=mixed that memory is only read. Cholesky refuses an upper triangle that is neither
 * the mirror image of the lower one nor all zeros, unless lower=on. After a failure the factor is
 * NULL. */
lytikos_status lytikos_lu(const lytikos_grid* grid, const lytikos_matrix* a, const char* options,
                          lytikos_factor** factor);
lytikos_status lytikos_cholesky(const lytikos_grid* grid, const lytikos_matrix* a,
                                const char* options, lytikos_factor** factor);
void lytikos_factor_destroy(lytikos_factor* factor);

/* Overwrites `b`, which has the scalar, the block and the first row of A, with inv(op(A)) b. */
lytikos_status lytikos_solve(lytikos_factor* factor, lytikos_op op, const lytikos_matrix* b);
/* Writes both triangles of the inverse to other memory, which is described as A was. */
lytikos_status lytikos_inverse(lytikos_factor* factor, const lytikos_matrix* inverse);
/* log |det A|, and an estimate of 1 over the condition number in the 1-norm. */
lytikos_status lytikos_log_determinant(lytikos_factor* factor, double* value);
lytikos_status lytikos_reciprocal_condition(lytikos_factor* factor, double* value);

/* Waves. Every rank gives and gets whole arrays, in host memory, in which z runs fastest. */

typedef struct lytikos_helmholtz lytikos_helmholtz;

typedef struct {
  /* 3 for x, y and z, or 2 for x and z. So many of the next three arrays' entries count. */
  int axes;
  int64_t nodes[3];
  double spacing[3], origin[3];
  /* Speeds, or refractive indices if `holds_indices`; the frequency is then 1 over the wavelength.
   */
  const double* values;
  int holds_indices;
  /* Either may be NULL. */
  const double *density, *quality;
} lytikos_model;

/* Each point has as many coordinates as the model has axes. */
typedef struct {
  int64_t shots;
  /* A unit point source for each shot, or if `plane_waves` a direction. */
  const double* sources;
  int64_t listeners;
  const double* receivers;
  int plane_waves;
} lytikos_survey;

/* It copies the model's arrays. */
lytikos_status lytikos_helmholtz_create(MPI_Comm comm, const lytikos_model* model, double frequency,
                                        const char* options, lytikos_helmholtz** waves);
void lytikos_helmholtz_destroy(lytikos_helmholtz* waves);

/* `data` takes shots x listeners complex numbers, shot after shot, and `fields` the whole field of
 * each shot. Either may be NULL. A factor is kept from call to call. */
lytikos_status lytikos_helmholtz_solve(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                       void* data, void* fields);
/* Half the sum of |u - observed|^2, and its derivative by each of the model's values. */
lytikos_status lytikos_helmholtz_gradient(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                          const void* observed, double* misfit, double* gradient);
/* Replaces the speeds or indices. After a failure the old ones stay. */
lytikos_status lytikos_helmholtz_set_values(lytikos_helmholtz* waves, const double* values);

/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */

#ifdef __cplusplus
}
#endif

#endif
