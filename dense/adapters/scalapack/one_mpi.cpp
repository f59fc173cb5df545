// Open MPI and MPICH give their functions the same names and different arguments. A program that
// holds both crashes, as early as in MPI_Init, so this looks for that when the library loads.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include <dlfcn.h>
#include <link.h>

namespace lytikos::scalapack {
namespace {

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> files;
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    if (library->dlpi_name[0] != 0)
      static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &files);
  return files;
}

[[gnu::constructor, maybe_unused]] void require_one_mpi() {
  std::map<bool, std::string> files;  // by whether they are Open MPI's
  for (const std::string& file : loaded_libraries()) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* start = dlsym(library, "PMPI_Init");
    Dl_info home{};
    if (start != nullptr && dladdr(start, &home) != 0 && file == home.dli_fname) {
      files[dlsym(library, "ompi_mpi_comm_world") != nullptr] = file;
    }
    dlclose(library);
  }
  if (files.size() < 2) return;
  std::fprintf(
      stderr,
      "lytikos: this program would hold both Open MPI (%s) and an MPICH (%s), which cannot "
      "work together: build liblytikos_scalapack.so with the program's own MPI\n",
      files[true].c_str(), files[false].c_str());
  std::_Exit(EXIT_FAILURE);
}

}  // namespace
}  // namespace lytikos::scalapack
