# A CPU that SYCL runs as a device. The rate is that of the kernels which eliminate sparse fronts.
machine:
  format: 2
  device: true
  gemm-rate: 3e8
  memory-bandwidth: 1e10
  ranks-per-node: 2
  node-memory: 2.4e10
