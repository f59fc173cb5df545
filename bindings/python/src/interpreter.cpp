#include "bindings/python/src/interpreter.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include <nanobind/stl/string.h>

#include <lytikos/comm/communicator.hpp>
#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/message.hpp>

namespace lytikos::bindings {
namespace {

/// A callback may call the library again.
std::recursive_mutex library_mutex;
thread_local int turns_of_thread = 0;
std::atomic<int> threads_in_library = 0;

std::atomic<bool> python_is_ending = false;
unsigned long main_thread = 0;

/// What Python raised during this thread's call.
thread_local std::exception_ptr raised;

bool on_main_thread() { return PyThread_get_thread_ident() == main_thread; }

/// Python kills a daemon thread that asks for the GIL too late, which C++ does not survive.
void rest_if_python_is_ending() {
  if (!python_is_ending || turns_of_thread > 1 || on_main_thread()) return;
  --threads_in_library;
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

void end_other_threads() {
  python_is_ending = true;
  const nb::gil_scoped_release released;
  while (threads_in_library > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

/// Spells the settings of a message as keyword arguments.
std::string in_python(const std::string& message) {
  return spell_settings(message, [](const std::string& name, const std::string& value) {
    std::string literal = value == "on" ? "True" : value == "off" ? "False" : value;
    if (literal == value && !value.empty() && std::isalpha(value[0]) != 0)
      literal = '"' + value + '"';
    return with_keywords(the_setting(name + "=" + literal));
  });
}

nb::module_ python_errors() { return nb::module_::import_("lytikos._errors"); }

void translate(const std::exception_ptr& thrown, void*) {
  const auto raise = [](PyObject* type, const Error& error) {
    PyErr_SetString(type, in_python(error.what()).c_str());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Failed& failed) {
    const nb::object error = python_errors().attr("failure")(
        to_string(failed.status), in_python(failed.what()), failed.column);
    PyErr_SetObject(error.type().ptr(), error.ptr());
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const InvalidArgument& error) {
    raise(PyExc_ValueError, error);
  } catch (const OutOfMemory& error) {
    raise(PyExc_MemoryError, error);
  }
}

}  // namespace

Turn::Turn() {
  if (turns_of_thread++ == 0) ++threads_in_library;
  thread_ = PyEval_SaveThread();
  rest_if_python_is_ending();
  library_mutex.lock();
}

Turn::~Turn() {
  library_mutex.unlock();
  rest_if_python_is_ending();
  PyEval_RestoreThread(thread_);
  if (--turns_of_thread == 0) --threads_in_library;
}

void call_library(const std::function<void(Warnings&)>& work) {
  Warnings warnings;
  try {
    const Turn turn;
    const GuestCall call;
    if (Kokkos::is_initialized()) {
      if (!mpi_is_running()) throw Error("MPI has been finalized");
      // Another library may still be writing the arrays, on streams of its own.
      Kokkos::fence();
    }
    work(warnings);
  } catch (...) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(std::exchange(raised, nullptr));
  for (const std::string& warning : warnings) python_errors().attr("warn")(in_python(warning));
}

void call_python(const std::function<void()>& work) {
  const CurrentDeviceGuard our_device;
  const nb::gil_scoped_acquire acquired;
  try {
    work();
  } catch (const nb::python_error&) {
    raised = std::current_exception();
    throw Interrupted();
  }
}

bool python_interrupts() {
  if (raised) return true;
  if (!on_main_thread()) return python_is_ending;
  // Getting the GIL from a busy thread takes 5 ms.
  static double last = 0;
  if (wall_time() - last < 0.1) return false;
  const nb::gil_scoped_acquire acquired;
  if (PyErr_CheckSignals() != 0) raised = std::make_exception_ptr(nb::python_error());
  last = wall_time();
  return raised != nullptr;
}

void join_interpreter() {
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(end_other_threads));
  nb::register_exception_translator(translate);
  // Python need not free what is alive at its end.
  nb::set_leak_warnings(false);
}

}  // namespace lytikos::bindings
