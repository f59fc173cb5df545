# Format 1.
machine:
  format: 1
  device: true
  # The guide's vector peak, taken as GEMM's rate.
  gemm-rate: 23.9e12
  # Assumed: 80% of the guide's 1.6 TB/s.
  memory-bandwidth: 1.28e12
  ranks-per-node: 8
  node-memory: 512.0e9
  staged: false
  bus-bandwidth: 36.0e9
  # The slowest link between two dies.
  link-bandwidth: 50.0e9
  # 100 GB/s for each node.
  network-bandwidth: 12.5e9
  # Assumed.
  half-rate-width: 100.0
  launch-latency: 6.0e-6
  bus-latency: 10.0e-6
  link-latency: 5.0e-6
  network-latency: 5.0e-6
