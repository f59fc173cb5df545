#include "dense/src/refine/warnings.hpp"

#include <lytikos/core/message.hpp>

namespace lytikos {
namespace {

std::string state_of(const NearSingularity& matrix) {
  return sentence("the matrix is ",
                  matrix.sensitivity < singular_sensitivity
                      ? "nearly singular"
                      : "nearly singular, or singular to working precision",
                  ", with a reciprocal condition number of ",
                  two_digits(matrix.reciprocal_condition));
}

}  // namespace

std::string describe(const Failure& failure) {
  const std::string place =
      failure.column < 0 ? "" : sentence(", in column ", failure.column, " (counted from 0)");
  switch (failure.status) {
  case Status::ok: return {};
  case Status::singular: return "the matrix is singular to working precision" + place;
  case Status::not_positive_definite: return "the matrix is not positive definite" + place;
  case Status::not_finite:
    return (failure.column < 0 ? "the right-hand side or the result" : "the matrix") +
           (" holds a NaN or an infinity" + place);
  default:
    return "rounding has spoilt the result; a solve that was not refined may pass with " +
           the_setting("refine=on");
  }
}

std::string NearSingularity::warning_of_solution(double forward_error) const {
  if (sensitivity >= singular_sensitivity) {
    return state_of(*this) +
           ": x solves the system up to rounding in its largest terms, but so may others that "
           "differ in every digit";
  }
  return sentence(
      state_of(*this), ", so the solution may have few right digits",
      std::isnan(forward_error)
          ? ""
          : "; the bound on its error is " + two_digits(forward_error) + " times its largest entry",
      is_single ? "; double precision may do better" : "");
}

std::string NearSingularity::warning_of_inverse() const {
  return state_of(*this) + ", so its inverse may have few right digits";
}

std::string NearSingularity::warning_of_determinant() const {
  return state_of(*this) + (sensitivity < singular_sensitivity
                                ? ", so its determinant may have few right digits"
                                : ", so its determinant may be zero");
}

std::string warning_of(const Asymmetry& asymmetry, bool hermitian) {
  return sentence("the matrix is ", hermitian ? "Hermitian" : "symmetric",
                  " only to some digits, so its lower triangle is used: the largest difference "
                  "from a mirror image is ",
                  two_digits(asymmetry.gap), ", in row ", asymmetry.row + 1, ", column ",
                  asymmetry.column + 1, " (counted from 1)");
}

std::string warning_of_unsolved_rows(double forward_error) {
  return "refinement left some rows unsolved beside their own size, and x may be off by " +
         two_digits(forward_error) + " of its largest entry";
}

}  // namespace lytikos
