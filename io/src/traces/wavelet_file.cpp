#include <lytikos/core/message.hpp>
#include <lytikos/io/gathers.hpp>
#include <lytikos/io/table.hpp>

namespace lytikos::io {

TimeSeries read_wavelet(const Communicator& comm, const std::string& path, Warnings& warnings) {
  std::vector<double> times;
  TimeSeries wavelet;
  const auto take = [&](const TableRow& row) {
    times.push_back(row.at("time"));
    wavelet.samples.push_back(row.at("amplitude"));
  };
  for (const std::string& warning :
       read_table(read_text_file(comm, path), {"time", "amplitude"}, {}, take))
    warnings.push_back(warning);
  require(times.size() > 2, path + ": a wavelet needs three samples or more");
  wavelet.start = times.front();
  wavelet.interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  for (std::size_t n = 0; n < times.size(); ++n) {
    require(std::abs(times[n] - wavelet.time_of(n)) < 0.05 * wavelet.interval,
            sentence(path, ": the times must rise evenly, and ", times[n], " does not"));
  }
  return wavelet;
}

}  // namespace lytikos::io
