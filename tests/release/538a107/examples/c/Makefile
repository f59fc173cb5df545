# With PREFIX/lib/pkgconfig in PKG_CONFIG_PATH.
CC = mpicc
CPPFLAGS = $(shell pkg-config --cflags lytikos)
LDLIBS = $(shell pkg-config --libs lytikos) -lm

solve: solve.c
