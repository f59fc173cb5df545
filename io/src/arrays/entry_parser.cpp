#include <lytikos/io/entry_parser.hpp>

namespace lytikos::io {

void EntryParser::add(const LineReader& lines, MarketEntry entry, const char* general,
                      std::vector<MarketEntry>& entries) {
  using Symmetry = MarketHeader::Symmetry;
  if (header_.symmetry == Symmetry::general) return entries.push_back(entry);
  const Kokkos::complex<double> image = header_.symmetry == Symmetry::skew ? -entry.value
                                        : header_.symmetry == Symmetry::hermitian
                                            ? conjugate(entry.value)
                                            : entry.value;
  if (entry.row == entry.column) {
    if (modulus(image - entry.value) > 1e-13 * modulus(entry.value)) {
      lines.refuse(header_.symmetry == Symmetry::skew
                       ? "a skew-symmetric matrix has zeros on its diagonal"
                       : "a Hermitian matrix has a real diagonal");
    }
    if (header_.symmetry == Symmetry::hermitian) entry.value = entry.value.real();
    return entries.push_back(entry);
  }
  Index& first = entry.row > entry.column ? first_below_ : first_above_;
  if (first == 0) first = lines.number();
  if (first_below_ != 0 && first_above_ != 0) {
    lines.refuse("this entry and that of line " +
                 std::to_string(smaller(first_below_, first_above_)) +
                 " lie in different triangles: store one triangle, or " + general);
  }
  entries.insert(entries.end(), {entry, {entry.column, entry.row, image}});
}

}  // namespace lytikos::io
