survey:
	velocity: c.npy
	spacing: 1e1
	frequency: [12, 15]
	layer:4
	sources: sources.csv
	receivers: receivers.txt
	tolerance: 1.0e-12
