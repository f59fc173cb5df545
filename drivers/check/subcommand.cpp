#include <iostream>
#include <sstream>

#include <lytikos/core/compat/device.hpp>
#include <lytikos/core/scalar.hpp>

#include "drivers/check/checks.hpp"
#include "drivers/frame/crash_guard.hpp"
#include "drivers/frame/progress.hpp"
#include "drivers/frame/trial_messages.hpp"
#include "drivers/installation.hpp"
#include "drivers/subcommands.hpp"

namespace lytikos::drivers {
namespace {

Communicator on_path(const Communicator& comm, Path path) {
  TransportOptions options = comm.options();
  options.path = path;
  return {comm.native(), options};
}

/// The direct path is tried only where a solver would take it, since elsewhere it must crash.
std::vector<Check> transport_checks(const Communicator& world) {
  const auto on = [](Path path) {
    return [path](const Footing& footing) {
      if (!trial_messages_arrive(on_path(footing.world, path))) throw Error("MPI garbled the data");
    };
  };
  const bool direct = world.path(is_device<DefaultExecution>).path == Path::direct;
  std::vector<Check> checks{
      {"messages --transport=staged", direct ? "--transport=direct" : "", on(Path::staged)}};
  if (!direct) return checks;
  checks.push_back(
      {"messages --transport=direct", "--transport=staged", on(Path::direct),
       [](Footing& footing) { footing.world = on_path(footing.world, Path::staged); }});
  return checks;
}

/// The results so far, as the report that they would make.
class CheckResults {
 public:
  explicit CheckResults(const Communicator& world) : world_(world) {
    describe_installation(world, installation_);
  }

  bool passed() const { return passed_; }

  /// Returns the line for standard error, if the check has a `fault`.
  std::string add(const Check& check, double seconds, const std::string& fault) {
    Report& result = results_.emplace_back();
    result.add("name", check.name).add("status", fault.empty() ? "ok" : "failed");
    result.add("seconds", seconds);
    if (fault.empty()) return {};
    passed_ = false;
    result.add("fault", fault);
    if (!check.remedy.empty()) result.add("avoid_with", check.remedy);
    return "failed: " + check.name + ": " + fault +
           (check.remedy.empty() ? "" : "; " + check.remedy + " avoids it") + "\n";
  }

  /// Empty on all ranks but the first.
  std::string text(bool json) const {
    Report report;
    report.add("status", passed_ ? "ok" : "failed").add_all(installation_).add("checks", results_);
    return world_.rank() > 0 ? "" : json ? report.json() + "\n" : report.table();
  }

 private:
  Communicator world_;
  Report installation_;
  std::vector<Report> results_;
  bool passed_ = true;
};

/// What went wrong, on every rank. `apart` has the same ranks, and no check uses it.
std::string fault_of(const Check& check, const Footing& footing, const Communicator& apart) {
  std::string fault;
  try {
    check.run(footing);
  } catch (const std::exception& error) {
    fault = error.what();
  }
  // A vendor's library may fail on one rank alone, and leave the others waiting in the check.
  if (!sleep_until_all_come(apart.native(), fault.empty() ? HUGE_VAL : 20)) {
    std::cerr << "rank " + std::to_string(apart.rank()) + ": " + fault + "\n";
    std::abort();
  }
  for (const std::string& any : apart.all_gather(fault)) {
    if (!any.empty()) return any;
  }
  return {};
}

Status run_check(const Communicator& world, const Options& options) {
  std::vector<Check> checks = transport_checks(world);
  for (const std::vector<Check>& more : {dense_checks(), krylov_checks()}) {
    checks.insert(checks.end(), more.begin(), more.end());
  }
  const bool json = options.flag("json");
  const Communicator apart = world.split(0, world.rank());
  CheckResults results(world);
  Footing footing{world};
  {
    ProgressLine line(world, options, "checking");
    const ProgressCallback progress = line.callback();
    for (const Check& check : checks) {
      if (progress) progress(double(&check - checks.data()) / double(checks.size()));
      CheckResults crashed = results;
      const std::string last_line = crashed.add(check, 0, "a rank crashed, or was ended");
      const CrashGuard guard({last_line, crashed.text(json), 1});
      const double start = wall_time();
      const std::string fault = fault_of(check, footing, apart);
      const std::string complaint = results.add(check, wall_time() - start, fault);
      if (world.rank() == 0) std::cerr << complaint;
      if (!fault.empty() && check.avoid) check.avoid(footing);
    }
  }
  std::cout << results.text(json);
  return results.passed() ? Status::ok : Status::inaccurate;
}

}  // namespace

void expect_within(const Communicator& comm, double error, double limit) {
  const double worst = comm.max(nan_as_infinity(error));
  if (worst <= limit) return;
  std::ostringstream text;
  text.precision(2);
  text << "the answer is off by " << worst << ", where rounding explains " << limit;
  throw Error(text.str());
}

Subcommand check_subcommand() {
  Subcommand check{"check", "Try every solver, and MPI, against known answers", {}, run_check};
  check.needs_working_transport = false;
  return check;
}

}  // namespace lytikos::drivers
