import matplotlib.pyplot as plt
import numpy as np

import lytikos

x, z = 10.0 * np.indices((300, 150))
speed = np.where(z > 700 + 0.1 * x, 3000, 1500 + 0.5 * z)
waves = lytikos.Helmholtz(speed, spacing=10, frequency=15, free_surface="zmin")
plt.imshow(waves.solve(sources=(1000, 30)).real.T, cmap="RdBu", vmin=-0.06, vmax=0.06)
plt.savefig("field.png", bbox_inches="tight")
