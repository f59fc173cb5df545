// The library within a Python process: the GIL, signals, warnings and the way out.
#pragma once

#include <functional>
#include <memory>

#include <nanobind/nanobind.h>

#include "bindings/common/outcome.hpp"
#include "comm/adapters/startup/guest.hpp"

namespace lytikos::bindings {

namespace nb = nanobind;

/// While it lives, this thread is the only one in the library, and has given up the GIL.
class Turn {
 public:
  Turn();
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  PyThreadState* thread_;
};

/// Runs `work` in a Turn, and then issues its warnings.
void call_library(const std::function<void(Warnings&)>& work);

/// From within call_library, runs `work` with the GIL. What Python raises in it passes through the
/// library as Interrupted, and call_library raises it again.
void call_python(const std::function<void()>& work);

/// For TransportOptions::interrupted. It runs Python's signal handlers, and tells if one raised.
bool python_interrupts();

struct DeleteInTurn {
  template <class Object>
  void operator()(Object* object) const {
    const Turn turn;
    const GuestCall call;
    delete object;
  }
};

/// An object of the library that Python owns.
template <class Object>
struct Held {
  /// `make` returns a new Object.
  template <class Make>
  static Held from(const Make& make) {
    Held held;
    call_library([&](Warnings&) { held.object.reset(make()); });
    return held;
  }

  Object* operator->() const { return object.get(); }
  Object& operator*() const { return *object; }

  std::unique_ptr<Object, DeleteInTurn> object;
};

/// Call it once, as the module is imported.
void join_interpreter();

}  // namespace lytikos::bindings
