/* Solves a dense system in block-cyclic memory, and finds the field of a point source. */
#include <complex.h>
#include <lytikos.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(lytikos_status status) {
  if (*lytikos_message() != '\0') fprintf(stderr, "%s\n", lytikos_message());
  if (status != LYTIKOS_OK) MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The solution is all ones. It returns the largest error on this rank. */
static double dense_error(void) {
  const int64_t n = 300, block = 32;
  lytikos_grid* grid = NULL;
  check(lytikos_grid_create(MPI_COMM_WORLD, 0, 0, NULL, &grid));
  const int64_t rows = lytikos_local_size(grid, LYTIKOS_ROWS, n, block, 0);
  const int64_t columns = lytikos_local_size(grid, LYTIKOS_COLUMNS, n, block, 0);
  double* entries = malloc((rows * columns + 1) * sizeof(double));
  double* x = malloc((rows + 1) * sizeof(double));
  for (int64_t i = 0; i < rows; ++i) {
    const int64_t row = lytikos_global_index(grid, LYTIKOS_ROWS, i, block, 0);
    for (int64_t j = 0; j < columns; ++j) {
      const int64_t column = lytikos_global_index(grid, LYTIKOS_COLUMNS, j, block, 0);
      entries[i + j * rows] = row == column ? 2 : (double)row / n;
    }
    x[i] = 2 + (double)row / n * (n - 1);
  }

  const lytikos_matrix a = {
      .scalar = LYTIKOS_DOUBLE, .rows = n, .columns = n, .block = block, .local = entries};
  const lytikos_matrix b = {
      .scalar = LYTIKOS_DOUBLE, .rows = n, .columns = 1, .block = block, .local = x};
  lytikos_factor* factor = NULL;
  check(lytikos_lu(grid, &a, NULL, &factor));
  check(lytikos_solve(factor, LYTIKOS_PLAIN, &b));
  lytikos_factor_destroy(factor);

  double error = 0;
  if (lytikos_local_size(grid, LYTIKOS_COLUMNS, 1, block, 0) == 1) {
    for (int64_t i = 0; i < rows; ++i) error = fmax(error, fabs(x[i] - 1));
  }
  lytikos_grid_destroy(grid);
  free(entries);
  free(x);
  return error;
}

/* In water, 100 m from the source, against exp(ikr) / 4 pi r. */
static double wave_error(void) {
  static double speeds[21 * 21 * 21];
  for (int node = 0; node < 21 * 21 * 21; ++node) speeds[node] = 1500;

  const lytikos_model model = {
      .axes = 3, .nodes = {21, 21, 21}, .spacing = {10, 10, 10}, .values = speeds};
  const double source[] = {50, 100, 100}, receiver[] = {150, 100, 100};
  const lytikos_survey survey = {
      .shots = 1, .sources = source, .listeners = 1, .receivers = receiver};
  lytikos_helmholtz* waves = NULL;
  double complex heard = 0;
  check(lytikos_helmholtz_create(MPI_COMM_WORLD, &model, 20, "tolerance=1e-8", &waves));
  check(lytikos_helmholtz_solve(waves, &survey, &heard, NULL));
  lytikos_helmholtz_destroy(waves);

  const double pi = acos(-1);
  return cabs(heard * 400 * pi - cexp(I * 2 * pi * 20 / 1500 * 100));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double dense = dense_error(), wave = wave_error();
  printf("errors: %.1e and %.1e\n", dense, wave);
  MPI_Finalize();
  return dense < 1e-10 && wave < 0.01 ? 0 : 1;
}
