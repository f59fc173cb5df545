// A call of a ScaLAPACK routine, as plain data, and the rules for its arguments.
#pragma once

#include <optional>

#include <lytikos/dense/block_cyclic.hpp>
#include <lytikos/dense/options.hpp>

namespace lytikos::scalapack {

/// ScaLAPACK's array descriptor.
struct Descriptor {
  int type;
  int context;
  int rows;
  int columns;
  int row_block;
  int column_block;
  int first_row;
  int first_column;
  int stride;
};

/// Where a routine takes an operand's sizes and its descriptor, counted from 1. The two indices of
/// its corner come just before the descriptor.
struct Positions {
  int rows;
  int columns;
  int descriptor;
};

/// The submatrix of rows x columns entries that starts at (top, left), counted from 1.
struct Operand {
  void* data;
  int rows;
  int columns;
  int top;
  int left;
  const Descriptor* whole;
  Positions positions;
};

/// What BLACS knows of a context. `rows` is -1 on a rank outside it.
struct Place {
  explicit Place(int context);

  int rows = -1;
  int columns = -1;
  int my_row = -1;
  int my_column = -1;
};

/// The rows, and the columns, of the matrix that holds an operand.
BlockCyclic whole_rows(const Operand& operand);
BlockCyclic whole_columns(const Operand& operand);

/// What becomes of the matrix. Factors may then serve a solve.
enum class Task { factor, keep_factors, invert_factors };

struct Call {
  /// The symbol, such as "pdgesv_".
  const char* name;
  Factorization kind;
  Task task;
  Operand a;
  std::optional<Operand> b;
  /// LU's, for the local rows of the whole matrix.
  int* pivots;
  /// TRANS for LU and UPLO for Cholesky.
  char letter;

  bool has_letter(char capital) const;
  /// Whether the operands start where blocks do, and the blocks of `a` are square.
  bool fits_blocks() const;
  /// ScaLAPACK's `info` for the first bad argument, or zero. Collective.
  int check() const;
  /// Tells the program's error handler of a negative `info`.
  void complain(int info) const;
};

}  // namespace lytikos::scalapack
