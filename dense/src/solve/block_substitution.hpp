#pragma once

#include <initializer_list>

#include <lytikos/dense/matrix.hpp>
#include <lytikos/dense/triangle.hpp>

namespace lytikos {

/// Overwrites `b` with op(T)⁻¹ b for each of these triangles of `a` in turn. Collective, and waits.
template <class Scalar, class Exec>
void solve_with(const Exec& exec, const MatrixOn<Scalar, Exec>& a,
                std::initializer_list<TriangularFactor> factors, MatrixOn<Scalar, Exec>& b,
                Kernels kernels = Kernels::automatic);

}  // namespace lytikos
