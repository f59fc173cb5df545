// MPI and Kokkos start at the first call that needs them, and end after the interpreter.
#include "bindings/python/src/ranks.hpp"

#include <cstdlib>
#include <set>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <lytikos/core/compat/spaces.hpp>

#include "comm/adapters/startup/guest.hpp"

namespace lytikos::bindings {
namespace {

bool started_mpi = false, started_kokkos = false;

std::set<std::string> variable_names() {
  std::set<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    names.insert(setting.substr(0, setting.find('=')));
  }
  return names;
}

void ensure_mpi() {
  if (mpi_is_running()) return;
  int finalized = 0, level = 0, size = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0) throw Error("MPI has been finalized");
  const std::set<std::string> before = variable_names();
  // Without a launcher, Open MPI 4 would start a daemon, and need ssh for that.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);  // as mpi4py would
  started_mpi = true;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  // A child process would take itself for a part of this job.
  for (const std::string& name : variable_names()) {
    if (size == 1 && before.count(name) == 0) unsetenv(name.c_str());
  }
}

void end_what_was_started() {
  if (started_kokkos) end_kokkos();
  if (started_mpi && mpi_is_running()) MPI_Finalize();
}

Ranks ranks_of(std::optional<MPI_Fint> handle) {
  return Ranks::from([&] {
    ensure_mpi();
    TransportOptions options;
    options.interrupted = python_interrupts;
    const Communicator comm(handle ? MPI_Comm_f2c(*handle) : MPI_COMM_SELF, options);
    if (ensure_kokkos(comm)) started_kokkos = true;
    return new ProcessGrid(comm);
  });
}

std::string mpi_library() {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int length = 0;
  MPI_Get_library_version(text, &length);
  return text;
}

}  // namespace

void bind_ranks(nb::module_& module) {
  Py_AtExit(end_what_was_started);
  module.def("mpi_library", mpi_library);
  nb::class_<Ranks>(module, "Ranks")
      .def(nb::new_(&ranks_of), nb::arg("handle").none())
      .def_prop_ro("rank", [](const Ranks& ranks) { return ranks->all().rank(); })
      .def_prop_ro("size", [](const Ranks& ranks) { return ranks->all().size(); })
      .def("describe",
           [](const Ranks& ranks, Index rank) {
             std::string text;
             call_library([&](Warnings&) { text = ranks->all().describe_rank(rank); });
             return text;
           })
      .def("all_gather", [](const Ranks& ranks, const std::string& text) {
        std::vector<std::string> texts;
        call_library([&](Warnings&) { texts = ranks->all().all_gather(text); });
        return texts;
      });
}

}  // namespace lytikos::bindings
