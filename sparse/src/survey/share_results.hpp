// Brings what one group has found for its shots to all ranks.
#pragma once

#include <cstring>
#include <map>

#include <lytikos/sparse/survey.hpp>

namespace lytikos {

/// Visits all that travels.
template <class Result, class Visit>
void for_each_part(Result& result, const Visit& visit) {
  auto& report = result.report;
  visit(result.shot), visit(result.data), visit(result.misses_accuracy);
  visit(report.status), visit(report.iterations), visit(report.seconds);
  visit(report.residual), visit(report.scaled_residual), visit(report.history);
  visit(report.restarts), visit(report.strategy), visit(report.first_strategy);
  visit(report.cause), visit(report.notes), visit(report.error_estimate);
}

struct PartWriter {
  std::string& bytes;

  template <class Plain>
  void operator()(const Plain& value) const {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class Plain>
  void operator()(const std::vector<Plain>& values) const {
    (*this)(values.size());
    for (const Plain& value : values) (*this)(value);
  }
  void operator()(const std::string& text) const {
    (*this)(text.size());
    bytes.append(text);
  }
};

struct PartReader {
  const char*& next;

  template <class Plain>
  void operator()(Plain& value) const {
    std::memcpy(&value, std::exchange(next, next + sizeof value), sizeof value);
  }
  template <class Plain>
  void operator()(std::vector<Plain>& values) const {
    std::size_t count = 0;
    (*this)(count);
    values.resize(count);
    for (Plain& value : values) (*this)(value);
  }
  void operator()(std::string& text) const {
    std::size_t length = 0;
    (*this)(length);
    text.assign(std::exchange(next, next + length), length);
  }
};

/// Returns the reports of all ranks that give one. Collective.
inline std::vector<SurveyReport> share_reports(const Communicator& comm, const SurveyReport* own) {
  const auto for_each_figure = [](auto& report, const auto& visit) {
    visit(report.status), visit(report.solves), visit(report.iterations), visit(report.residual);
    visit(report.setup_seconds), visit(report.groups), visit(report.plan), visit(report.cause),
        visit(report.notes);
    visit(report.warnings), visit(report.error_estimate), visit(report.misses_accuracy);
  };
  std::string bytes;
  if (own != nullptr) for_each_figure(*own, PartWriter{bytes});
  std::vector<SurveyReport> reports;
  for (const std::string& given : comm.all_gather(bytes)) {
    const char* next = given.data();
    if (!given.empty()) for_each_figure(reports.emplace_back(), PartReader{next});
  }
  return reports;
}

/// Adds the results that any rank gives to `all`, by their shots. Collective.
template <class Scalar>
void share_results(const Communicator& comm, const std::vector<ShotResult<Scalar>>& own,
                   std::map<Index, ShotResult<Scalar>>& all) {
  std::string bytes;
  for (const ShotResult<Scalar>& result : own) for_each_part(result, PartWriter{bytes});
  for (const std::string& given : comm.all_gather(bytes)) {
    for (const char* next = given.data(); next < given.data() + given.size();) {
      ShotResult<Scalar> result;
      for_each_part(result, PartReader{next});
      all[result.shot] = result;
    }
  }
}

}  // namespace lytikos
