// Preloaded into the program, and loaded as a Kokkos Tool too, this breaks what PLANTED_FAULT
// names:
//
//   trsm     the BLAS' DTRSM is a little off
//   garble   MPI sends zeros for the memory of a view, unless that is a staging buffer
//   crash    MPI crashes on such memory
//   no-flock the file system has no locks
//   list     nothing, but each change of a file in the working folder is told on standard error
//   kill     the process is killed just before one of those changes
//   stop     it stops there, until it gets SIGCONT
//
// PLANTED_AT gives that change as `N` for the Nth of all, or as `N TEXT` for the Nth of those whose
// line in the list starts with TEXT.
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <sys/file.h>
#include <unistd.h>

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

/// Guards device_memory(), since each OpenMP thread allocates and frees memory of its own.
std::mutex device_memory_mutex;

bool is_device_memory(const char* address) {
  const std::lock_guard lock(device_memory_mutex);
  const auto after = device_memory().upper_bound(address);
  return after != device_memory().begin() && address < std::prev(after)->second;
}

/// Returns the function that `own` hides.
template <class Function>
Function* hidden_by(Function& /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void before_change(const std::string& kind, const std::filesystem::path& file) {
  if (!is_planted("list") && !is_planted("kill") && !is_planted("stop")) return;
  std::error_code unknown;
  if (!equivalent(absolute(file, unknown).parent_path(), ".", unknown)) return;
  const std::string change = kind + ' ' + file.filename().string();
  if (is_planted("list")) std::fprintf(stderr, "change: %s\n", change.c_str());
  const char* place = std::getenv("PLANTED_AT");
  std::istringstream words(place == nullptr ? "0" : place);
  int wanted = 0;
  std::string start;
  std::getline(words >> wanted >> std::ws, start);
  static int count = 0;
  if (change.rfind(start, 0) == 0 && ++count == wanted)
    std::raise(is_planted("stop") ? SIGSTOP : SIGKILL);
}

void before_change(const std::string& kind, int descriptor) {
  std::error_code unknown;
  before_change(
      kind, std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), unknown));
}

}  // namespace

/// In an unnamed namespace, this type would make nvcc hide the functions that take it.
struct SpaceName {
  char name[64];
};

extern "C" {

void kokkosp_allocate_data(SpaceName, const char* label, const char* data, std::uint64_t bytes) {
  const std::lock_guard lock(device_memory_mutex);
  if (std::string(label) != "lytikos::staging") device_memory()[data] = data + bytes;
}
void kokkosp_deallocate_data(SpaceName, const char*, const char* data, std::uint64_t) {
  const std::lock_guard lock(device_memory_mutex);
  device_memory().erase(data);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (is_device_memory(static_cast<const char*>(buffer))) {
    static char zeros[2 << 20];
    if (is_planted("crash")) std::raise(SIGSEGV);
    if (is_planted("garble")) buffer = zeros;
  }
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

void dtrsm_(const char* side, const char* uplo, const char* trans, const char* diag, const int* m,
            const int* n, const double* alpha, const double* t, const int* ldt, double* b,
            const int* ldb, std::size_t, std::size_t, std::size_t, std::size_t) {
  hidden_by(dtrsm_, "dtrsm_")(side, uplo, trans, diag, m, n, alpha, t, ldt, b, ldb, 1, 1, 1, 1);
  if (is_planted("trsm")) b[0] *= 1 + 1e-6;
}

int flock(int descriptor, int operation) noexcept {
  if (!is_planted("no-flock")) return hidden_by(flock, "flock")(descriptor, operation);
  errno = ENOLCK;
  return -1;
}

ssize_t pwrite64(int descriptor, const void* bytes, std::size_t count, off64_t offset) {
  before_change("write", descriptor);
  return hidden_by(pwrite64, "pwrite64")(descriptor, bytes, count, offset);
}
ssize_t pwrite(int descriptor, const void* bytes, std::size_t count, off_t offset) {
  return pwrite64(descriptor, bytes, count, offset);
}

int ftruncate64(int descriptor, off64_t size) noexcept {
  before_change("truncate", descriptor);
  return hidden_by(ftruncate64, "ftruncate64")(descriptor, size);
}
int ftruncate(int descriptor, off_t size) noexcept { return ftruncate64(descriptor, size); }

int posix_fallocate(int descriptor, off_t offset, off_t count) {
  before_change("reserve", descriptor);
  return hidden_by(posix_fallocate, "posix_fallocate")(descriptor, offset, count);
}

int rename(const char* from, const char* to) noexcept {
  before_change("rename", from);
  return hidden_by(rename, "rename")(from, to);
}

int remove(const char* path) noexcept {
  before_change("remove", path);
  return hidden_by(remove, "remove")(path);
}
}
