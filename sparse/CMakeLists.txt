target_sources(lytikos PRIVATE
  src/crs/equilibration.cpp
  src/crs/jacobi.cpp
  src/crs/matrix.cpp
  src/crs/row_block.cpp
  src/helmholtz/cost.cpp
  src/helmholtz/discretization.cpp
  src/helmholtz/helmholtz.cpp
  src/helmholtz/medium.cpp
  src/helmholtz/models.cpp
  src/helmholtz/wavefield.cpp
  src/kernels/vectors.cpp
  src/krylov/krylov.cpp
  src/multigrid/multigrid.cpp
  src/stencil/slabs.cpp
)
