// Preloaded into the program, and loaded as a Kokkos Tool too, this breaks what PLANTED_FAULT
// names:
//
//   trsm     the BLAS' DTRSM is a little off
//   garble   MPI sends zeros for the memory of a view, unless that is a staging buffer
//   crash    MPI crashes on such memory
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

#include <dlfcn.h>
#include <mpi.h>

namespace {

bool is_planted(const std::string& fault) {
  const char* planted = std::getenv("PLANTED_FAULT");
  return planted != nullptr && fault == planted;
}

/// The ends of the views that stand for device memory, by their starts.
std::map<const char*, const char*>& device_memory() {
  static auto* const views = new std::map<const char*, const char*>;  // Kokkos frees some at exit
  return *views;
}

}  // namespace

/// In an unnamed namespace, this type would make nvcc hide the functions that take it.
struct SpaceName {
  char name[64];
};

extern "C" {

void kokkosp_allocate_data(SpaceName, const char* label, const char* data, std::uint64_t bytes) {
  if (std::string(label) != "lytikos::staging") device_memory()[data] = data + bytes;
}
void kokkosp_deallocate_data(SpaceName, const char*, const char* data, std::uint64_t) {
  device_memory().erase(data);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const auto* start = static_cast<const char*>(buffer);
  const auto after = device_memory().upper_bound(start);
  if (after != device_memory().begin() && start < std::prev(after)->second) {
    static char zeros[2 << 20];
    if (is_planted("crash")) std::raise(SIGSEGV);
    if (is_planted("garble")) buffer = zeros;
  }
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

void dtrsm_(const char* side, const char* uplo, const char* trans, const char* diag, const int* m,
            const int* n, const double* alpha, const double* t, const int* ldt, double* b,
            const int* ldb, std::size_t, std::size_t, std::size_t, std::size_t) {
  const auto real = reinterpret_cast<decltype(&dtrsm_)>(dlsym(RTLD_NEXT, "dtrsm_"));
  real(side, uplo, trans, diag, m, n, alpha, t, ldt, b, ldb, 1, 1, 1, 1);
  if (is_planted("trsm")) b[0] *= 1 + 1e-6;
}
}
