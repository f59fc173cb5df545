# OLCF's Summit: a rank for each of the six V100s of a node.
# Source: the Summit User Guide, in github.com/olcf/olcf-user-docs
# Figures marked "assumed" are not from there, and none was measured with Lytikos.
machine:
  format: 1
  device: true
  # Assumed: 90% of the guide's peak of 7.8 Tflop/s.
  gemm-rate: 7.02e12
  ranks-per-node: 6
  node-memory: 96.0e9
  # 23 GB/s for each node.
  network-bandwidth: 3.83e9
  # Assumed.
  staged: false
  half-rate-width: 30.0
  memory-bandwidth: 0.75e12
  launch-latency: 6.0e-6
  bus-latency: 10.0e-6
  bus-bandwidth: 40.0e9
  link-latency: 5.0e-6
  link-bandwidth: 40.0e9
  network-latency: 5.0e-6
