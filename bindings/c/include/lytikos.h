/* Lytikos for C: dense factorizations on block-cyclic memory, and the Helmholtz equation.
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

/// The result of a call. A positive value is a numerical failure, and a negative value is an error
/// such as misuse.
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

/// Returns the message of this thread's last call that returns a status. After a failure it gives
/// the cause. After `LYTIKOS_OK` it holds the warnings, one on each line, or is empty. The string
/// is valid until this thread's next such call.
const char* lytikos_message(void);

/* Dense matrices */

/// A handle to a process grid: the ranks of a communicator, arranged in rows and columns.
typedef struct lytikos_grid lytikos_grid;

/// A handle to an LU, Cholesky or LDLT factorization.
typedef struct lytikos_factor lytikos_factor;

/// Arranges the ranks of `comm` in `rows` x `columns`, and stores the new handle in `*grid`. A zero
/// lets the library choose that number. Ranks are numbered row by row, or column by column with the
/// option `order=columns`.
///
/// Returns `LYTIKOS_INVALID_ARGUMENT` if the shape does not match the number of ranks. After any
/// failure `*grid` is NULL.
lytikos_status lytikos_grid_create(MPI_Comm comm, int rows, int columns, const char* options,
                                   lytikos_grid** grid);

/// Destroys a grid, or does nothing for NULL. Factors that were made on the grid stay valid.
void lytikos_grid_destroy(lytikos_grid* grid);

/// The type of a matrix's entries.
typedef enum {
  LYTIKOS_FLOAT,
  LYTIKOS_DOUBLE,
  LYTIKOS_COMPLEX_FLOAT,
  LYTIKOS_COMPLEX_DOUBLE
} lytikos_scalar;

/// Selects op(A): A itself, its transpose, or its conjugate transpose.
typedef enum { LYTIKOS_PLAIN, LYTIKOS_TRANSPOSE, LYTIKOS_ADJOINT } lytikos_op;

/// Selects the rows or the columns of a matrix.
typedef enum { LYTIKOS_ROWS, LYTIKOS_COLUMNS } lytikos_axis;

/// Describes a matrix in the caller's memory, in ScaLAPACK's 2D block-cyclic layout. `stride`,
/// `first_row`, `first_column` and `on_device` may be left zero.
typedef struct {
  lytikos_scalar scalar;
  /// The global numbers of rows and columns.
  int64_t rows, columns;
  /// The order of the square blocks, which must be positive.
  int64_t block;
  /// This rank's entries, stored column by column. It may be NULL on a rank that has none.
  void* local;
  /// The number of entries from the start of one local column to the start of the next. Zero means
  /// the number of local rows.
  int64_t stride;
  /// The process row and the process column that hold the entry (0, 0).
  int first_row, first_column;
  /// Nonzero if `local` points to the memory of this rank's GPU.
  int on_device;
} lytikos_matrix;

/// Returns how many of `size` rows or columns this rank holds, as ScaLAPACK's `numroc` does.
/// `block` is the block size, and `first` is the process row or column that holds the first block.
/// Returns -1 for invalid arguments. The call does not communicate.
int64_t lytikos_local_size(const lytikos_grid* grid, lytikos_axis axis, int64_t size, int64_t block,
                           int first);

/// Returns the global index of this rank's row or column `local`. Both indices count from 0.
/// `block` is the block size, and `first` is the process row or column that holds the first block.
/// Returns -1 for invalid arguments. The call does not communicate.
int64_t lytikos_global_index(const lytikos_grid* grid, lytikos_axis axis, int64_t local,
                             int64_t block, int first);

/// Computes P A = L U for the square matrix `a`, and stores the new handle in `*factor`. The factor
/// lives in the memory of `a`, so leave that memory alone until the factor is destroyed. With the
/// option `refine=on` or `precision=mixed`, the memory is only read, and solutions are refined.
///
/// Returns `LYTIKOS_SINGULAR` or `LYTIKOS_NOT_FINITE` if the matrix cannot be factored. After any
/// failure `*factor` is NULL.
lytikos_status lytikos_lu(const lytikos_grid* grid, const lytikos_matrix* a, const char* options,
                          lytikos_factor** factor);

/// Computes the Cholesky factorization of the Hermitian positive definite matrix `a`, and stores
/// the new handle in `*factor`. The call uses the memory of `a` and the options as `lytikos_lu`
/// does.
///
/// Returns `LYTIKOS_NOT_POSITIVE_DEFINITE` or `LYTIKOS_NOT_FINITE` if the matrix cannot be
/// factored. Without the option `lower=on`, it returns `LYTIKOS_INVALID_ARGUMENT` if the upper
/// triangle is neither all zeros nor the mirror image of the lower one. After any failure `*factor`
/// is NULL.
lytikos_status lytikos_cholesky(const lytikos_grid* grid, const lytikos_matrix* a,
                                const char* options, lytikos_factor** factor);

/// Computes the LDLT factorization of the symmetric or Hermitian matrix `a`, which need not be
/// definite. The call takes what `lytikos_cholesky` takes. The option `symmetry=symmetric` or
/// `symmetry=hermitian` tells which a complex matrix is, if only its lower triangle is given.
///
/// Returns `LYTIKOS_SINGULAR` or `LYTIKOS_NOT_FINITE` if the matrix cannot be factored. After any
/// failure `*factor` is NULL.
lytikos_status lytikos_ldlt(const lytikos_grid* grid, const lytikos_matrix* a, const char* options,
                            lytikos_factor** factor);

/// Destroys a factor, or does nothing for NULL. The caller may then reuse the matrix's memory.
void lytikos_factor_destroy(lytikos_factor* factor);

/// Overwrites the right-hand sides `b` with the solution of op(A) x = b. `b` must have the
/// `scalar`, `rows`, `block` and `first_row` of A, and must not use the memory of A.
///
/// Returns `LYTIKOS_SINGULAR`, `LYTIKOS_INACCURATE` or `LYTIKOS_NOT_FINITE` if the solution cannot
/// be used.
lytikos_status lytikos_solve(lytikos_factor* factor, lytikos_op op, const lytikos_matrix* b);

/// Writes the inverse of A, with both triangles, to `inverse`. That matrix must have the scalar
/// type, shape and layout of A, in other memory. The factor stays valid. A positive status means
/// that no usable inverse could be computed.
lytikos_status lytikos_inverse(lytikos_factor* factor, const lytikos_matrix* inverse);

/// Stores log |det A| in `*value`. `lytikos_message` warns if A is so nearly singular that the
/// value may be only rounding error.
lytikos_status lytikos_log_determinant(lytikos_factor* factor, double* value);

/// Stores an estimate of the reciprocal condition number of A, in the 1-norm, in `*value`.
lytikos_status lytikos_reciprocal_condition(lytikos_factor* factor, double* value);

/// Stores the numbers of negative, zero and positive eigenvalues of A in `counts`. Returns
/// `LYTIKOS_INVALID_ARGUMENT` for an LU factor, and for a complex matrix that is not Hermitian.
lytikos_status lytikos_inertia(lytikos_factor* factor, int64_t counts[3]);

/* Waves. Every rank gives and gets whole arrays, in host memory, in which z runs fastest. */

/// A handle to a Helmholtz solver for one model and one frequency.
typedef struct lytikos_helmholtz lytikos_helmholtz;

/// Describes a model on a regular grid. Every rank passes the same whole arrays, in host memory,
/// with z varying fastest.
typedef struct {
  /// The number of axes: 3 for x, y and z, or 2 for x and z. Only that many entries of `nodes`,
  /// `spacing` and `origin` are read.
  int axes;
  /// The number of nodes along each axis.
  int64_t nodes[3];
  /// The distance between nodes along each axis, and the coordinates of the first node.
  double spacing[3], origin[3];
  /// The wave speed at each node, or the refractive index if `holds_indices` is set.
  const double* values;
  /// Nonzero if `values` holds refractive indices. The frequency is then 1 over the wavelength.
  int holds_indices;
  /// The density and the quality factor Q at each node. Either may be NULL.
  const double *density, *quality;
} lytikos_model;

/// Describes the sources and receivers of a survey. Each point has as many coordinates as the model
/// has axes. Every rank passes the same arrays, in host memory.
typedef struct {
  /// The number of shots.
  int64_t shots;
  /// One point for each shot: the position of a unit point source, or the direction of a plane wave
  /// if `plane_waves` is set.
  const double* sources;
  /// The number of receivers.
  int64_t listeners;
  /// The position of each receiver. All shots use the same receivers.
  const double* receivers;
  /// Nonzero if the shots are plane waves.
  int plane_waves;
} lytikos_survey;

/// Creates a solver for `model` at `frequency`, and stores the new handle in `*waves`. The call
/// copies the model's arrays. The options are those of `lytikos helmholtz`, as in
/// "free_surface=zmin ppw=6".
///
/// Returns `LYTIKOS_INVALID_ARGUMENT` if the model or an option is invalid, or differs between
/// ranks. After any failure `*waves` is NULL.
lytikos_status lytikos_helmholtz_create(MPI_Comm comm, const lytikos_model* model, double frequency,
                                        const char* options, lytikos_helmholtz** waves);

/// Destroys a Helmholtz solver, or does nothing for NULL.
void lytikos_helmholtz_destroy(lytikos_helmholtz* waves);

/// Solves for every shot of `survey`. `data` receives the field at the receivers, as `shots` x
/// `listeners` values, shot after shot. `fields` receives each shot's field at all nodes of the
/// model, with z varying fastest. Both are host arrays of double-precision complex numbers, and
/// every rank gets them whole.
///
/// Either array may be NULL, but `fields` must be NULL on all ranks or on none. A direct solver
/// keeps its factor from call to call. A solve that fails returns a positive status, such as
/// `LYTIKOS_NOT_CONVERGED`. If no grid in memory meets the option `accuracy`, the call fills the
/// arrays and returns `LYTIKOS_INACCURATE`.
lytikos_status lytikos_helmholtz_solve(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                       void* data, void* fields);

/// Computes the least-squares misfit of `survey` and its gradient, on every rank. `observed` has
/// the layout of `data` in `lytikos_helmholtz_solve`, and must be the same on all ranks. `*misfit`
/// receives half the sum of |u - observed|^2, where u is the field at the receivers. `gradient`
/// receives the misfit's derivative by each of the model's `values`.
///
/// No pointer may be NULL. The statuses are those of `lytikos_helmholtz_solve`.
lytikos_status lytikos_helmholtz_gradient(lytikos_helmholtz* waves, const lytikos_survey* survey,
                                          const void* observed, double* misfit, double* gradient);

/// Returns the estimated relative error of the data or fields of the last solve or gradient. It is
/// NaN before the first of those, with the option "accuracy=off", and for a NULL handle.
double lytikos_helmholtz_error_estimate(const lytikos_helmholtz* waves);

/// Replaces the model's speeds or refractive indices by a copy of `values`. Every rank passes the
/// same whole array. After a failure the solver keeps the old values.
lytikos_status lytikos_helmholtz_set_values(lytikos_helmholtz* waves, const double* values);

/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */

#ifdef __cplusplus
}
#endif

#endif
