#include "dense/adapters/scalapack/call.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include <lytikos/dense/factor_traits.hpp>

using lytikos::scalapack::Descriptor;

extern "C" {
void blacs_gridinfo_(const int* context, int* rows, int* columns, int* my_row, int* my_column);
void chk1mat_(const int* m, const int* m_at, const int* n, const int* n_at, const int* top,
              const int* left, const Descriptor* whole, const int* whole_at, int* info);
void pchk1mat_(const int* m, const int* m_at, const int* n, const int* n_at, const int* top,
               const int* left, const Descriptor* whole, const int* whole_at, const int* extras,
               const int* extra, const int* extra_at, int* info);
void pxerbla_(const int* context, const char* routine, const int* argument, std::size_t length);
}

namespace lytikos::scalapack {
namespace {

/// ScaLAPACK's `info` for a bad entry of a descriptor, counted from 1.
int bad_entry(const Operand& operand, int entry) {
  return -(100 * operand.positions.descriptor + entry);
}
constexpr int context_entry = 2, column_block_entry = 6;

bool starts_with_block(const Operand& operand) {
  const Descriptor& whole = *operand.whole;
  if (std::min({whole.row_block, whole.column_block, operand.top, operand.left}) < 1) return true;
  return (operand.top - 1) % whole.row_block == 0 && (operand.left - 1) % whole.column_block == 0;
}

void check_here(const Operand& x, int& info) {
  chk1mat_(&x.rows, &x.positions.rows, &x.columns, &x.positions.columns, &x.top, &x.left, x.whole,
           &x.positions.descriptor, &info);
}

/// Compares the ranks' arguments, and gives all the first fault that any found.
void check_together(Operand x, int context, int letter, int& info) {
  Descriptor whole = *x.whole;
  whole.context = context;
  const int one = 1;
  pchk1mat_(&x.rows, &x.positions.rows, &x.columns, &x.positions.columns, &x.top, &x.left, &whole,
            &x.positions.descriptor, &one, &letter, &one, &info);
}

int check_rows_match(const Operand& a, const Operand& b) {
  if (whole_rows(a).owner(a.top - 1) != whole_rows(b).owner(b.top - 1)) {
    return -(b.positions.descriptor - 2);
  }
  return a.whole->row_block == b.whole->row_block ? 0 : bad_entry(b, column_block_entry);
}

}  // namespace

Place::Place(int context) { blacs_gridinfo_(&context, &rows, &columns, &my_row, &my_column); }

BlockCyclic whole_rows(const Operand& operand) {
  const Descriptor& whole = *operand.whole;
  const Place place(whole.context);
  return {whole.rows, whole.row_block, place.rows, place.my_row, whole.first_row};
}

BlockCyclic whole_columns(const Operand& operand) {
  const Descriptor& whole = *operand.whole;
  const Place place(whole.context);
  return {whole.columns, whole.column_block, place.columns, place.my_column, whole.first_column};
}

bool Call::has_letter(char capital) const {
  return std::toupper(static_cast<unsigned char>(letter)) == capital;
}

bool Call::fits_blocks() const {
  return a.whole->row_block == a.whole->column_block && starts_with_block(a) &&
         (!b || starts_with_block(*b));
}

int Call::check() const {
  const int context = a.whole->context;
  if (Place(context).rows == -1) return bad_entry(a, context_entry);
  const std::string letters = traits_of(kind).reads_lower() ? "LU" : "NTC";
  const auto known = std::find_if(letters.begin(), letters.end(),
                                  [&](char capital) { return has_letter(capital); });
  int info = known == letters.end() ? -1 : 0;
  check_here(a, info);
  if (info == 0 && b && b->whole->context != context) info = bad_entry(*b, context_entry);
  if (info == 0 && b) check_here(*b, info);
  if (info == 0 && b) info = check_rows_match(a, *b);
  const auto choice = static_cast<int>(known - letters.begin());
  check_together(a, context, choice, info);
  if (b) check_together(*b, context, choice, info);
  return info;
}

void Call::complain(int info) const {
  std::string routine = name;
  routine.pop_back();
  for (char& each : routine) each = static_cast<char>(std::toupper(each));
  const int argument = -info;
  pxerbla_(&a.whole->context, routine.data(), &argument, routine.size());
}

}  // namespace lytikos::scalapack
