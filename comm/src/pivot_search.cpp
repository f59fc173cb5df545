#include <cstring>
#include <tuple>

#include <lytikos/comm/pivot_search.hpp>

namespace lytikos {
namespace {

PivotSearch::Candidate candidate_in(const char* record) {
  PivotSearch::Candidate candidate{};
  std::memcpy(&candidate, record, sizeof candidate);
  return candidate;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void keep_winner(void* challengers, void* holders, int* count, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  for (Index i = 0; i < *count; ++i) {
    const char* challenger = static_cast<char*>(challengers) + i * bytes;
    char* holder = static_cast<char*>(holders) + i * bytes;
    const auto a = candidate_in(challenger), b = candidate_in(holder);
    if (std::tuple(-a.key, a.position, a.rank) < std::tuple(-b.key, b.position, b.rank)) {
      std::memcpy(holder, challenger, bytes);
    }
  }
}

}  // namespace

PivotSearch::PivotSearch(Communicator comm, Index payload_bytes)
    : comm_(std::move(comm)), record_(sizeof(Candidate) + payload_bytes) {
  MPI_Type_contiguous(static_cast<int>(record_.size()), MPI_BYTE, &type_);
  MPI_Type_commit(&type_);
  MPI_Op_create(keep_winner, 1, &op_);
}

PivotSearch::~PivotSearch() {
  MPI_Op_free(&op_);
  MPI_Type_free(&type_);
}

PivotSearch::Candidate PivotSearch::largest(double key, Index position, void* payload) {
  const Candidate own{key, position, comm_.rank()};
  const std::size_t payload_bytes = record_.size() - sizeof own;
  std::memcpy(record_.data(), &own, sizeof own);
  std::memcpy(record_.data() + sizeof own, payload, payload_bytes);
  MPI_Allreduce(MPI_IN_PLACE, record_.data(), 1, type_, op_, comm_.native());
  std::memcpy(payload, record_.data() + sizeof own, payload_bytes);
  return candidate_in(record_.data());
}

}  // namespace lytikos
