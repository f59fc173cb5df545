#pragma once

#include <malloc.h>

namespace lytikos::test {

/// While one lives, host memory that is allocated and not initialized holds NaN.
class NanFilledHeap {
 public:
  // glibc fills with the complement of the lowest byte, and takes 0 for off.
  NanFilledHeap() : works_(mallopt(M_PERTURB, 256) == 1) {}
  ~NanFilledHeap() { mallopt(M_PERTURB, 0); }
  NanFilledHeap(const NanFilledHeap&) = delete;
  NanFilledHeap& operator=(const NanFilledHeap&) = delete;

  bool works() const { return works_; }

 private:
  bool works_;
};

}  // namespace lytikos::test
