// Kernels that move tiles about. Each is queued on `exec`.
#pragma once

#include <lytikos/dense/options.hpp>
#include <lytikos/dense/tile.hpp>

namespace lytikos {

template <class Scalar, class Exec>
void set_to_zero(const Exec& exec, Tile<Scalar> tile);

template <class Scalar, class Exec>
void copy_tile(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to);

template <class Scalar, class Exec>
void copy_adjoint(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to);

template <class Scalar, class Exec>
void copy_moduli(const Exec& exec, Tile<Scalar> from, Tile<Scalar> to);

/// Spells out the square matrix that `from` stands for. Both may be one tile.
template <class Scalar, class Exec>
void copy_in_full(const Exec& exec, Structure structure, Tile<Scalar> from, Tile<Scalar> to);

/// y = alpha x + beta y. A zero beta ignores what y held.
template <class Scalar, class Exec>
void add_scaled(const Exec& exec, double alpha, Tile<Scalar> x, double beta, Tile<Scalar> y);

/// A zero alpha ignores what the tile held.
template <class Scalar, class Exec>
void scale_tile(const Exec& exec, Scalar alpha, Tile<Scalar> tile);

template <class Scalar, class Exec>
void conjugate_tile(const Exec& exec, Tile<Scalar> tile);

}  // namespace lytikos
