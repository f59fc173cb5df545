// What a RefinedSolver says of an answer that may have few right digits.
#pragma once

#include <lytikos/dense/hermitian.hpp>
#include <lytikos/dense/refined.hpp>

namespace lytikos {

/// The sensitivity of a matrix S is ε ‖S‖₁ over its least singular value. Exactly singular matrices
/// have 0.6 or more after rounding. The error of an answer is seldom above a tenth of it.
constexpr double singular_sensitivity = 0.25, doubtful_sensitivity = 0.02;

/// The figures of a matrix whose sensitivity is at least doubtful.
struct NearSingularity {
  double sensitivity;
  double reciprocal_condition;
  bool is_single;

  std::string warning_of_solution(double forward_error) const;
  std::string warning_of_inverse() const;
  std::string warning_of_determinant() const;
};

std::string warning_of(const Asymmetry& asymmetry, bool hermitian);
std::string warning_of_unsolved_rows(double forward_error);

}  // namespace lytikos
