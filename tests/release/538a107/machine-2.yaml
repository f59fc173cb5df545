# Format 2, with every tuned setting.
machine:
  format: 2
  device: false
  gemm-rate: 4.5000e+10
  memory-bandwidth: 1.2000e+10
  ranks-per-node: 2
  node-memory: 2.4000e+10
  lu-order: 300
  lu-block: 40
  lu-pipeline: split
  lu-panel: gathered
  lu-kernels: portable
  cholesky-order: 300
  cholesky-block: 56
  cholesky-pipeline: chunked
  cholesky-panel: host
  cholesky-kernels: vendor
  stencil-threads: 64
  stencil-planes: 16
  multigrid-grain: 4096
