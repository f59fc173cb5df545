#include "bindings/common/outcome.hpp"

#include <algorithm>
#include <sstream>

namespace lytikos::bindings {

void require_converged(Status status, Index iterations, double residual) {
  if (status == Status::ok) return;
  if (status == Status::not_finite)
    throw Failed(status, "the system or its solution holds a NaN or an infinity");
  const char* cause = status == Status::inaccurate  ? "rounding keeps the solve from its tolerance"
                      : status == Status::breakdown ? "the method broke down"
                      : status == Status::singular  ? "the system is singular"
                                                    : "the solve did not converge";
  throw Failed(status, cause + (": the residual is " + rounded(residual)) + " after " +
                           std::to_string(iterations) + " iterations");
}

std::string rounded(double figure) {
  std::ostringstream text;
  text.precision(2);
  text << figure;
  return text.str();
}

std::string respelled(const std::string& message) {
  std::string text = message;
  for (std::size_t at = 0; (at = text.find("--", at)) != std::string::npos;) {
    text.erase(at, 2);
    const std::size_t end = std::min(text.find_first_of(" =,;", at), text.size());
    std::replace(text.begin() + at, text.begin() + end, '-', '_');
  }
  return text;
}

}  // namespace lytikos::bindings
