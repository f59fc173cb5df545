#include "bindings/c/call.hpp"

#include <utility>

namespace lytikos::bindings {
namespace {

thread_local std::string last_message, fortran_complaint;

static_assert(static_cast<int>(Status::inaccurate) == LYTIKOS_INACCURATE);

lytikos_status status_of(const std::exception& error) {
  if (const auto* failed = dynamic_cast<const Failed*>(&error))
    return static_cast<lytikos_status>(failed->status);
  if (dynamic_cast<const InvalidArgument*>(&error)) return LYTIKOS_INVALID_ARGUMENT;
  if (dynamic_cast<const OutOfMemory*>(&error) || dynamic_cast<const std::bad_alloc*>(&error))
    return LYTIKOS_OUT_OF_MEMORY;
  return LYTIKOS_ERROR;
}

lytikos_status with_message(const std::function<void(Warnings&)>& work) {
  try {
    require(mpi_is_running(), "call Lytikos between MPI_Init and MPI_Finalize");
    const GuestCall call;
    Warnings warnings;
    work(warnings);
    for (const std::string& warning : warnings)
      last_message.append(last_message.empty() ? "" : "\n").append(with_keywords(warning));
    return LYTIKOS_OK;
  } catch (const std::exception& error) {
    last_message = with_keywords(error.what());
    return status_of(error);
  }
}

}  // namespace

lytikos_status call_from_c(const std::function<void(Warnings&)>& work) noexcept {
  last_message.clear();
  lytikos_status status = LYTIKOS_ERROR;
  try {
    status = with_message(work);
  } catch (...) {  // there was no room even for the message, or it is not a std::exception
    last_message.clear();
  }
  fortran_complaint.clear();
  return status;
}

void check_arguments(const Communicator& comm, const std::function<void()>& checks) {
  comm.collectively([&] {
    require(fortran_complaint.empty(), fortran_complaint);
    checks();
  });
}

Communicator enter(MPI_Comm comm, const TransportOptions& options) {
  Communicator ranks(comm, options);
  if (ensure_kokkos(ranks)) end_kokkos_with_mpi();
  return ranks;
}

}  // namespace lytikos::bindings

extern "C" {

const char* lytikos_message() { return lytikos::bindings::last_message.c_str(); }

// For the Fortran module alone.

void lytikos_f_complain(const char* complaint) { lytikos::bindings::fortran_complaint = complaint; }

lytikos_status lytikos_f_grid_create(MPI_Fint comm, int rows, int columns, const char* options,
                                     lytikos_grid** grid) {
  return lytikos_grid_create(lytikos::mpi_is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, rows,
                             columns, options, grid);
}

lytikos_status lytikos_f_helmholtz_create(MPI_Fint comm, const lytikos_model* model,
                                          double frequency, const char* options,
                                          lytikos_helmholtz** waves) {
  return lytikos_helmholtz_create(lytikos::mpi_is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL,
                                  model, frequency, options, waves);
}
}
