#include "sparse/src/krylov/reports.hpp"

#include <lytikos/core/message.hpp>

namespace lytikos {

void append_report(KrylovReport& whole, const KrylovReport& part) {
  for (Restart restart : part.restarts) {
    restart.iteration += whole.iterations;
    whole.restarts.push_back(restart);
  }
  whole.history.insert(whole.history.end(), part.history.begin() + !whole.history.empty(),
                       part.history.end());
  whole.status = part.status;
  whole.iterations += part.iterations;
  whole.residual = part.residual;
  whole.scaled_residual = part.scaled_residual;
  whole.seconds += part.seconds;
}

std::string why_unsolved(Status status, Index iterations, double residual) {
  if (status == Status::ok) return {};
  if (status == Status::not_finite) return "the system or its solution holds a NaN or an infinity";
  const char* cause = status == Status::inaccurate  ? "rounding keeps the solve from its tolerance"
                      : status == Status::breakdown ? "the method broke down"
                      : status == Status::singular  ? "the system is singular"
                                                    : "the solve did not converge";
  return sentence(cause, ": the residual is ", two_digits(residual), " after ", iterations,
                  " iterations");
}

std::vector<std::string> notes_of_breakdowns(const KrylovReport& report) {
  std::vector<std::string> notes;
  for (const Restart& restart : report.restarts) {
    if (restart.cause != Status::breakdown) continue;
    notes.push_back(sentence("a breakdown after ", restart.iteration,
                             " iterations led to a restart with ", to_string(restart.method)));
  }
  return notes;
}

}  // namespace lytikos
