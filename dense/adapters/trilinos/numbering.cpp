#include <algorithm>
#include <cstring>

#include <lytikos/trilinos/numbering.hpp>

namespace lytikos::trilinos {

void Numbering::list_all(const Communicator& comm, const std::vector<Index>& own) {
  const auto* bytes = reinterpret_cast<const char*>(own.data());
  std::string all;
  for (const std::string& part :
       comm.all_gather(std::string(bytes, bytes + own.size() * sizeof(Index)))) {
    all += part;
  }
  require(all.size() == size_ * sizeof(Index), "the Map and the process grid need the same ranks");
  sorted_.resize(size_);
  std::memcpy(sorted_.data(), all.data(), all.size());
  std::sort(sorted_.begin(), sorted_.end());
}

Index Numbering::number(Index index) const {
  if (sorted_.empty()) return Range{0, size_}.contains(index - first_) ? index - first_ : -1;
  const auto place = std::lower_bound(sorted_.begin(), sorted_.end(), index);
  return place != sorted_.end() && *place == index ? place - sorted_.begin() : -1;
}

}  // namespace lytikos::trilinos
