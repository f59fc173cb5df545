// A small CUDA program for the emulator's own tests. Its argument names a case. Most cases hold a
// fault, which a second argument of "mended" takes out.
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <cublas_v2.h>
#include <mpi.h>

namespace {

constexpr int n = 64;
bool mended = false;

__global__ void fill(double* x, int count) {
  if (threadIdx.x < count) x[threadIdx.x] = threadIdx.x;
}

__global__ void fill_pairs(double2* x) { x[threadIdx.x] = {1, 2}; }

__global__ void reverse(double* x, bool waits) {
  __shared__ double copy[n];
  copy[threadIdx.x] = x[threadIdx.x];
  if (waits) __syncthreads();
  x[threadIdx.x] = copy[n - 1 - threadIdx.x];
}

__global__ void use_unknown_instruction(double* x, bool uses) {
  if (uses) asm volatile("pmevent 1;");
  x[threadIdx.x] = threadIdx.x;
}

__global__ void sum_with_shuffles(const double* x, double* sum) {
  double own = std::sin(1e9 * x[threadIdx.x]) + std::pow(x[threadIdx.x], 0.3);
  for (int step = warpSize / 2; step > 0; step /= 2) own += __shfl_down_sync(~0U, own, step);
  if (threadIdx.x % warpSize == 0) atomicAdd(sum, own);
}

double* unset_array(int count = n) {
  double* x = nullptr;
  cudaMalloc(&x, count * sizeof(double));
  return x;
}

/// 0, 1, 2 and so on. The kernel that writes them is only queued.
double* ramp() {
  double* x = unset_array();
  fill<<<1, n>>>(x, n);
  return x;
}

double entry(const double* x, int index) {
  double value = 0;
  cudaMemcpy(&value, x + index, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

cudaStream_t free_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

/// The ramp's last entry, by way of a message from a rank to itself.
double sent_to_self(bool fences) {
  MPI_Init(nullptr, nullptr);
  double *out = ramp(), *in = unset_array();
  if (fences) cudaDeviceSynchronize();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(in, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(out, n, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return entry(in, n - 1);
}

/// Each case returns 63 if all goes well.
const std::map<std::string, std::function<double()>> cases{
    {"arithmetic",
     [] {
       double *sum = unset_array(1), exact = 0;
       cudaMemset(sum, 0, sizeof(double));
       sum_with_shuffles<<<1, n>>>(ramp(), sum);
       for (int i = 0; i < n; ++i) exact += std::sin(1e9 * i) + std::pow(i, 0.3);
       return 63 * entry(sum, 0) / exact;
     }},
    {"host-reads-device", [] { return mended ? entry(ramp(), n - 1) : ramp()[n - 1]; }},
    {"kernel-writes-host",
     [] {
       std::vector<double> on_host(n);
       double* x = mended ? unset_array() : on_host.data();
       fill<<<1, n>>>(x, n);
       return entry(x, n - 1);
     }},
    {"out-of-bounds",
     [] {
       double* x = unset_array();
       fill<<<1, 2 * n>>>(x, mended ? n : n + 1);
       return entry(x, n - 1);
     }},
    {"freed",
     [] {
       double* x = unset_array();
       if (!mended) cudaFree(x);
       fill<<<1, n>>>(x, n);
       return entry(ramp(), n - 1);
     }},
    {"misaligned",
     [] {
       double* x = ramp();
       fill_pairs<<<1, 4>>>(reinterpret_cast<double2*>(x + (mended ? 2 : 1)));
       return entry(x, n - 1);
     }},
    {"missing-fence",
     [] {
       double* pinned = nullptr;
       cudaMallocHost(&pinned, n * sizeof(double));
       fill<<<1, n>>>(pinned, n);
       if (mended) cudaDeviceSynchronize();
       return pinned[n - 1];
     }},
    {"unordered-streams",
     [] {
       double* x = unset_array();
       cudaStream_t other = free_stream();
       fill<<<1, n, 0, other>>>(x, n);
       cudaEvent_t filled = nullptr;
       cudaEventCreate(&filled);
       cudaEventRecord(filled, other);
       if (mended) cudaStreamWaitEvent(nullptr, filled);
       return entry(x, n - 1);
     }},
    {"too-many-threads",
     [] {
       double* x = unset_array();
       fill<<<1, mended ? 1024 : 2048>>>(x, n);
       return entry(x, n - 1);
     }},
    {"missing-barrier",
     [] {
       double* x = ramp();
       reverse<<<1, n>>>(x, mended);
       return entry(x, 0);
     }},
    {"other-device",
     [] {
       double* x = unset_array();
       cudaSetDevice(mended ? 0 : 1);
       fill<<<1, n>>>(x, n);
       return entry(x, n - 1);
     }},
    {"unknown-instruction",
     [] {
       double* x = unset_array();
       use_unknown_instruction<<<1, n>>>(x, !mended);
       return entry(x, n - 1);
     }},
    {"unknown-call",
     [] {
       cudaGraph_t graph = nullptr;
       if (!mended) cudaGraphCreate(&graph, 0);
       return entry(ramp(), n - 1);
     }},
    {"cublas-on-another-stream",
     [] {
       cublasHandle_t handle = nullptr;
       cublasCreate(&handle);
       if (!mended) cublasSetStream(handle, free_stream());
       const double one = 1, zero = 0, *x = ramp();
       double* y = unset_array();
       cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, 1, &one, x, n, x + 1, 1, &zero, y, n);
       return entry(y, n - 1);
     }},
    {"message-before-fence", [] { return sent_to_self(mended); }},
};

}  // namespace

int main(int argc, char** argv) {
  mended = argc > 2;
  std::printf("%.12g\n", cases.at(argv[1])());
}
