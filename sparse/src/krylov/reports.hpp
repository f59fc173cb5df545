// How the reports of solves are joined and put into words.
#pragma once

#include <lytikos/sparse/krylov.hpp>

namespace lytikos {

/// Makes `whole` end as `part` does, which went on from it.
void append_report(KrylovReport& whole, const KrylovReport& part);

/// Says why a solve that ended with this status has no answer. It is empty for Status::ok.
std::string why_unsolved(Status status, Index iterations, double residual);

/// Tells of each breakdown.
std::vector<std::string> notes_of_breakdowns(const KrylovReport& report);

}  // namespace lytikos
