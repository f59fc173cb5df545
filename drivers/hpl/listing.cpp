#include "drivers/hpl/listing.hpp"

#include <ctime>
#include <iomanip>
#include <sstream>

namespace lytikos::drivers {
namespace {

using std::setw;

std::string rule(char stroke) { return std::string(80, stroke) + '\n'; }

/// The values that have `words` are shown by them.
std::string parameter_line(const std::string& name, const std::vector<Index>& values,
                           const std::vector<const char*>& words = {}) {
  std::ostringstream line;
  line << std::left << setw(7) << name << ':' << std::right;
  for (const Index value : values) {
    line << setw(8)
         << (value < static_cast<Index>(words.size()) ? words[value] : std::to_string(value))
         << ' ';
  }
  return line.str() + '\n';
}

std::string idle_parameter_lines(const HplInput& input) {
  const auto form = [](Index untransposed) {
    return untransposed == 1 ? "no-transposed form" : "transposed form";
  };
  const std::string mix =
      "Mix (threshold = " + std::to_string(larger<Index>(input.swap_threshold, 0)) + ")";
  std::ostringstream text;
  text << "SWAP   : "
       << (input.swap == 0   ? "Binary-exchange"
           : input.swap == 2 ? mix
                             : "Spread-roll (long)")
       << "\nL1     : " << form(input.l1_untransposed)
       << "\nU      : " << form(input.u_untransposed)
       << "\nEQUIL  : " << (input.equilibration == 0 ? "no" : "yes")
       << "\nALIGN  : " << (input.alignment > 0 ? input.alignment : 4)
       << " double precision words\n";
  return text.str();
}

/// As ctime has it, with the blank line that HPL leaves after it.
std::string time_line(const char* label, double seconds) {
  const auto moment = static_cast<std::time_t>(seconds);
  std::tm local{};
  std::ostringstream text;
  text << "HPL_pdgesv() " << label
       << std::put_time(localtime_r(&moment, &local), "%a %b %e %T %Y\n\n");
  return text.str();
}

}  // namespace

std::string hpl_code(const HplInput& input, const HplCase& run) {
  const std::string variants = "LCR";  // left-looking, Crout, right-looking
  std::ostringstream code;
  code << 'W' << (input.rank_order == RankOrder::by_rows ? 'R' : 'C') << run.depth << run.broadcast
       << variants.at(run.recursive_factorization) << run.divisions
       << variants.at(run.panel_factorization) << run.smallest_panel;
  return code.str();
}

std::string hpl_opening(const HplInput& input) {
  const std::vector variants{"Left", "Crout", "Right"};
  std::vector<Index> rows, columns;
  for (const GridShape grid : input.grids) {
    rows.push_back(grid.rows);
    columns.push_back(grid.columns);
  }
  std::ostringstream text;
  text << rule('=') << "Lytikos " LYTIKOS_VERSION " -- the HPLinpack benchmark, on Kokkos "
       << DefaultExecution::name() << '\n'
       << rule('=') << "\nThe following parameter values will be used:\n\n"
       << parameter_line("N", input.orders) << parameter_line("NB", input.blocks)
       << "PMAP   : " << (input.rank_order == RankOrder::by_rows ? "Row" : "Column")
       << "-major process mapping\n"
       << parameter_line("P", rows) << parameter_line("Q", columns)
       << parameter_line("PFACT", input.panel_factorizations, variants)
       << parameter_line("NBMIN", input.smallest_panels) << parameter_line("NDIV", input.divisions)
       << parameter_line("RFACT", input.recursive_factorizations, variants)
       << parameter_line("BCAST", input.broadcasts,
                         {"1ring", "1ringM", "2ring", "2ringM", "Blong", "BlongM"})
       << parameter_line("DEPTH", input.depths) << idle_parameter_lines(input)
       << "\nAccepted, with no effect: PFACT, NBMIN, NDIV, RFACT, SWAP, L1, U, EQUIL, ALIGN.\n";
  if (input.threshold > 0) {
    text << '\n'
         << rule('-') << "\n- The matrix A is randomly generated for each test.\n"
         << "- The following scaled residual check will be computed:\n"
         << "      ||Ax-b||_oo / ( eps * ( || x ||_oo * || A ||_oo + || b ||_oo ) * N )\n"
         << "- The relative machine precision (eps) is taken to be     " << std::scientific
         << setw(21)
         << unit_roundoff<
                double> << "\n- Computational tests pass if scaled residuals are less than      "
         << std::fixed << std::setprecision(1) << setw(14) << input.threshold << '\n';
  }
  return text.str() + '\n';
}

std::string hpl_result(const HplInput& input, const HplCase& run, double start, double seconds,
                       double gflops) {
  const std::string code = hpl_code(input, run);
  std::ostringstream text;
  text << rule('=')
       << "T/V                N    NB     P     Q               Time                 Gflops\n"
       << rule('-') << code << ' ' << setw(19 - static_cast<int>(code.size())) << run.n;
  for (const Index value : {run.block, Index{run.grid.rows}, Index{run.grid.columns}}) {
    text << ' ' << setw(5) << value;
  }
  text << std::fixed << std::setprecision(2) << setw(19) << seconds << std::scientific
       << std::setprecision(4) << setw(23) << gflops << '\n'
       << time_line("start time ", start) << time_line("end time   ", start + seconds);
  return text.str();
}

std::string hpl_verdict(double residual, bool passed) {
  std::ostringstream text;
  text << rule('-') << "||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= " << std::scientific
       << std::setprecision(8) << setw(16) << residual << " ...... "
       << (passed ? "PASSED\n" : "FAILED\n");
  return text.str();
}

std::string hpl_closing(const HplInput& input, Index failures) {
  std::ostringstream text;
  const auto count = [&](Index tests, const char* outcome) {
    text << setw(15) << tests << " tests " << outcome << '\n';
  };
  text << rule('=') << "\nFinished " << setw(6) << input.cases()
       << " tests with the following results:\n";
  if (input.threshold > 0) {
    count(input.cases() - failures, "completed and passed residual checks,");
    count(failures, "completed and failed residual checks,");
  } else {
    count(input.cases(), "completed without checking,");
  }
  count(0, "skipped because of illegal input values.");
  text << rule('-') << "\nEnd of Tests.\n" << rule('=');
  return text.str();
}

}  // namespace lytikos::drivers
