# Eight GPUs, in pairs on PCIe switches, with two switches on each of two hubs. GPUs on one hub
# reach each other directly. Between the hubs data stops in host memory, which feeds two transfers.
host memory:
  bandwidth: 12.0e9
  latency: 5.0e-6
  stores: true
  limit: 2
  hub 0:
    switch 0:
      ranks: [0, 1]
    switch 1:
      ranks: [2, 3]
  hub 1:
    switch 2:
      ranks: [4, 5]
    switch 3:
      ranks: [6, 7]
