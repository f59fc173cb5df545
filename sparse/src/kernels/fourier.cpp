#include "sparse/src/kernels/fourier.hpp"

#include <algorithm>
#include <kissfft/kissfft.hh>

namespace lytikos {

Index quick_length(Index least) {
  for (Index length = larger<Index>(least, 1);; ++length) {
    Index rest = length;
    for (const Index prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return length;
  }
}

struct Fourier::Plans {
  kissfft<double> along_rows, along_columns;
};

Fourier::Fourier(Index rows, Index columns, FourierSign sign)
    : rows_(rows),
      columns_(columns),
      plans_(new Plans{kissfft<double>(columns, sign == FourierSign::plus),
                       kissfft<double>(rows, sign == FourierSign::plus)}) {}

void Fourier::transform(std::vector<std::complex<double>>& values) const {
  std::vector<std::complex<double>> line(larger(rows_, columns_));
  for (Index row = 0; row < rows_; ++row) {
    plans_->along_rows.transform(&values[row * columns_], line.data());
    std::copy_n(line.begin(), columns_, &values[row * columns_]);
  }
  for (Index column = 0; rows_ > 1 && column < columns_; ++column) {
    plans_->along_columns.transform(&values[column], line.data(), 0, 1, columns_);
    for (Index row = 0; row < rows_; ++row) values[row * columns_ + column] = line[row];
  }
}

}  // namespace lytikos
