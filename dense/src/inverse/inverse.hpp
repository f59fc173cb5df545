// Inverses in the place of the factors. All calls are collective, and wait.
#pragma once

#include <vector>

#include <lytikos/dense/products.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// Tells that P A = left right, for two triangles of the packed factors.
struct TrianglePair {
  TriangularFactor left, right;
  /// That of A. A Hermitian matrix has no P, and its two factors are the same triangle.
  Structure structure;

  bool is_hermitian() const { return structure == Structure::hermitian; }
};

/// Overwrites a triangle with its inverse, and touches no other entry.
template <class Scalar, class Exec>
void invert_triangle(const Exec& exec, const MatrixOn<Scalar, Exec>& a, Triangle triangle,
                     const GemmOptions& options);

/// Overwrites packed factors with A⁻¹: for a Hermitian A, in the lower triangle alone.
template <class Scalar, class Exec>
void invert_factors(const Exec& exec, const TrianglePair& triangles,
                    const MatrixOn<Scalar, Exec>& a, const std::vector<Index>& pivots,
                    const GemmOptions& options);

/// The diagonal of A⁻¹, on every rank. It spoils the factors.
template <class Scalar, class Exec>
std::vector<Scalar> diagonal_of_inverse(const Exec& exec, const TrianglePair& triangles,
                                        const MatrixOn<Scalar, Exec>& a,
                                        const std::vector<Index>& pivots,
                                        const GemmOptions& options);

}  // namespace lytikos
