#pragma once

#include <cstddef>

extern "C" {
void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* pivots, int* info);
void dgetrs_(const char* op, const int* n, const int* nrhs, const double* a, const int* lda,
             const int* pivots, double* b, const int* ldb, int* info, std::size_t op_length);
void dpotrf_(const char* triangle, const int* n, double* a, const int* lda, int* info,
             std::size_t triangle_length);
void dpotrs_(const char* triangle, const int* n, const int* nrhs, const double* a, const int* lda,
             double* b, const int* ldb, int* info, std::size_t triangle_length);
}
