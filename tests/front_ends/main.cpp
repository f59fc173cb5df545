// Reads a Problem as JSON, and prints the Answer of each front end that this program holds.
#include <iostream>

#include <Kokkos_Core.hpp>
#include <mpi.h>
#include <nlohmann/json.hpp>

#include <lytikos/core/error.hpp>

#include "tests/front_ends/caller.hpp"

namespace lytikos::test {
namespace {

Problem problem_in(const nlohmann::json& given) {
  Problem problem{given.at("task")};
  const auto read = [&](const char* name, auto& field) { field = given.value(name, field); };
  read("values", problem.values);
  read("rows", problem.rows);
  read("columns", problem.columns);
  read("b", problem.b);
  read("frequency", problem.frequency);
  read("source", problem.source);
  read("receiver", problem.receiver);
  read("is_plane_wave", problem.is_plane_wave);
  if (given.contains("ppw")) problem.ppw = given["ppw"].get<double>();
  problem.has_free_top = given.contains("free_surface");
  problem.asks_for_scattered_field = given.contains("field");
  return problem;
}

std::optional<Answer> answer_of(const Caller& caller, const Problem& problem) {
  try {
    return caller(problem);
  } catch (const InvalidArgument& error) {
    return Answer{"refused", {error.what()}};
  } catch (const OutOfMemory& error) {
    return Answer{"out-of-memory", {error.what()}};
  }
}

void print_answers(const Problem& problem) {
  nlohmann::json answers;
  for (const auto& [language, caller] : callers) {
    if (const std::optional<Answer> answer = answer_of(caller, problem))
      answers[language] = nlohmann::json::array({answer->status, answer->messages, answer->x});
  }
  std::cout << answers << '\n';
}

}  // namespace
}  // namespace lytikos::test

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  lytikos::test::print_answers(lytikos::test::problem_in(nlohmann::json::parse(std::cin)));
  Kokkos::finalize();
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
