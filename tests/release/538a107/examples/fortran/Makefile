# With PREFIX/lib/pkgconfig in PKG_CONFIG_PATH.
FC = mpifort

solve: solve.f90
	$(FC) $(FFLAGS) $(shell pkg-config --cflags lytikos-fortran) $< -o $@ $(shell pkg-config --libs lytikos-fortran)
