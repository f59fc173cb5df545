"""`lytikos helmholtz`, with its defaults, against exact fields."""

import numpy as np
from program import ProgramTest, relative_error, too_large_to_emulate
from scipy import special

K = 2 * np.pi


def line_source(k, x, z):
    return 0.25j * special.hankel1(0, k * np.hypot(x, z))


def distances(shape, spacing, point):
    return np.linalg.norm(spacing * np.moveaxis(np.indices(shape), 0, -1) - point, axis=-1)


def field_of_sphere(k, index, radius, r, cosine):
    """The partial-wave series of the total field, for the incident wave exp(i k r cosine)."""
    j, y = special.spherical_jn, special.spherical_yn

    def hankel(n, x, derivative=False):
        return j(n, x, derivative) + 1j * y(n, x, derivative)

    radii, places = np.unique(r, return_inverse=True)
    x, outside, places = k * radius, np.maximum(radii, radius), places.reshape(r.shape)
    field = np.where(r < radius, 0, np.exp(1j * k * r * cosine))
    before, legendre = 0, np.ones_like(cosine)
    for n in range(int(1.3 * x) + 15):
        inside, slope = j(n, index * x), index * j(n, index * x, True)
        share = (slope * j(n, x) - inside * j(n, x, True)) / (
            inside * hankel(n, x, True) - slope * hankel(n, x)
        )
        within = (j(n, x) + share * hankel(n, x)) / inside * j(n, index * k * radii)
        radial = np.where(radii < radius, within, share * hankel(n, k * outside))
        field += (2 * n + 1) * 1j**n * radial[places] * legendre
        before, legendre = legendre, ((2 * n + 1) * cosine * legendre - n * before) / (n + 1)
    return field


class ExactFields(ProgramTest):
    def field(self, options, ranks=2):
        self.last = self.report(f"helmholtz {options} --output=u.npy", ranks)
        return self.load("u.npy")

    def test_a_cube_of_20_wavelengths_at_5_points(self):
        self.save("c.npy", np.full((101, 101, 101), 1500, np.float32))
        u = self.field("--velocity=c.npy --spacing=10 --frequency=30 --source=371,553,402")
        r = distances(u.shape, 10, [371, 553, 402])
        exact = np.exp(1j * K * r / 50) / (4 * np.pi * r)
        self.assertLess(relative_error(u[r > 50], exact[r > 50]), 0.01)
        self.assertLess(self.last["phase_error"], 0.01)

    def test_the_layer_grows_only_where_the_waves_are_far_longer_than_the_model(self):
        for nodes, frequency in ((41, 20), (41, 4), (41, 0.5), (21, 0.015)):
            self.save("c.npy", np.full((nodes,) * 3, 1500.0))
            source = np.array([203, 201, 150]) * nodes // 41
            u = self.field(
                f"--velocity=c.npy --spacing=10 --frequency={frequency}"
                f" --source={','.join(map(str, source))}"
            )
            r = distances(u.shape, 10, source)
            exact = np.exp(1j * K * frequency * r / 1500) / (4 * np.pi * r)
            self.assertLess(relative_error(u[r > 50], exact[r > 50]), 0.01, frequency)
            if frequency >= 4:
                self.assertLessEqual(int(self.last["layer"].split("x")[0]), 12)

    def test_receivers_along_the_top_out_to_60_wavelengths(self):
        self.save("c.npy", np.ones((345, 45)))
        x = np.arange(1, 60.5, 0.37)
        self.write("r.txt", "".join(f"{1.03 + offset} 0.41\n" for offset in x))
        for options, exact, limit in (
            ("", line_source(K, x, 0.08), 0.002),
            ("--free-surface=zmin", line_source(K, x, 0.08) - line_source(K, x, 0.74), 0.0083),
            ("--quality=50", line_source(K / (1 - 0.01j), x, 0.08), 0.0047),
        ):
            with self.subTest(options):
                self.field(
                    f"--velocity=c.npy --spacing={1 / 5.5} --frequency=1"
                    f" --source=1.03,0.33 {options}"
                    " --receivers=r.txt --receiver-output=r.csv"
                )
                data = np.genfromtxt(self.folder / "r.csv", delimiter=",", names=True)
                self.assertLess(max(abs((data["real"] + 1j * data["imag"]) / exact - 1)), limit)

    def test_a_jump_in_density_mirrors_the_source(self):
        x, z = np.indices((110, 110)) / 11
        depth, reflected = 54.5 / 11, (2300 - 1000) / (2300 + 1000)
        self.save("c.npy", np.ones(x.shape))
        self.save("rho.npy", np.where(z < depth, 1000, 2300))
        direct, far = line_source(K, x - 4.03, z - 3.33), np.hypot(x - 4.03, z - 3.33) > 1
        mirrored = line_source(K, x - 4.03, z + 3.33 - 2 * depth)
        exact = direct + reflected * np.where(z < depth, mirrored, direct)
        u = self.field(
            f"--velocity=c.npy --density=rho.npy --spacing={1 / 11} --frequency=1"
            " --source=4.03,3.33"
        )
        self.assertLess(relative_error(u[far], exact[far]), 0.005)

    def test_unequal_spacings_do_no_harm(self):
        for hx, hz in ((15, 15), (15, 2), (3, 15), (30, 20)):
            x, z = np.meshgrid(np.arange(0, 2000, hx), np.arange(0, 1200, hz), indexing="ij")
            self.save("c.npy", np.full(x.shape, 2000))
            u = self.field(f"--velocity=c.npy --spacing={hx},{hz} --frequency=10 --source=903,501")
            far, exact = np.hypot(x - 903, z - 501) > 200, line_source(K / 200, x - 903, z - 501)
            self.assertLess(relative_error(u[far], exact[far]), 0.004, (hx, hz))

    def test_each_frequency_has_its_grid_and_the_field_stays_on_the_models(self):
        x, z = 5.0 * np.indices((301, 161)) + np.reshape([-700, 50], (2, 1, 1))
        self.save("c.npy", np.full(x.shape, 1500))
        fields = self.field(
            "--velocity=c.npy --spacing=5 --origin=-700,50 --frequency=8,20,90 --ppw=6"
            " --source=-213,71 --free-surface=zmin",
            ranks=3,
        )
        self.assertEqual(len({solve["grid"] for solve in self.last["solves"]}), 3)
        for u, frequency in zip(fields, (8, 20, 90)):
            k, far = K * frequency / 1500, np.hypot(x + 213, z - 71) > 1500 / frequency
            exact = line_source(k, x + 213, z - 71) - line_source(k, x + 213, z - 29)
            self.assertLess(relative_error(u[far], exact[far]), 0.01, frequency)

    def test_a_guide_between_two_free_surfaces_has_its_modes(self):
        x, z = 5.0 * np.indices((301, 41))
        self.save("c.npy", np.full(x.shape, 2000))
        for frequency, options in ((5.05, ""), (20.2, ""), (8, "--ppw=5")):
            u = self.field(
                f"--velocity=c.npy --spacing=5 --frequency={frequency} --source=403,71"
                f" --free-surface=zmin,zmax {options}"
            )
            across = np.pi / 200 * np.arange(1, 40).reshape(-1, 1, 1)
            along = np.sqrt((K * frequency / 2000) ** 2 - across**2 + 0j)
            modes = np.sin(across * z) * np.sin(across * 71) * np.exp(1j * along * abs(x - 403))
            exact, far = np.sum(1j * modes / (200 * along), axis=0), abs(x - 403) > 100
            self.assertLess(relative_error(u[far], exact[far]), 0.01, frequency)

    def test_a_thin_guide_keeps_its_cells_on_a_coarse_grid(self):
        x, z = np.meshgrid(np.arange(0, 1001, 20), np.arange(31), indexing="ij")
        self.save("c.npy", np.full(x.shape, 1500))
        u = self.field(
            "--velocity=c.npy --spacing=20,1 --frequency=5 --source=300,12"
            " --free-surface=zmin,zmax --ppw=6"
        )
        across = np.pi / 30 * np.arange(1, 9).reshape(-1, 1, 1)
        decay = np.sqrt(across**2 - (K / 300) ** 2)
        modes = np.sin(across * z) * np.sin(across * 12) * np.exp(-decay * abs(x - 300))
        exact, beside = np.sum(modes / (30 * decay), axis=0), abs(x - 300) == 40
        self.assertLess(relative_error(u[beside], exact[beside]), 0.02)

    def test_a_metal_wire_stays_a_metal_on_another_grid(self):
        x, z = 0.005 * (np.indices((200, 200)) - 99.5)
        r, k, index = np.hypot(x, z), K / 0.8, 0.15 + 4.9j
        self.save("n.npy", np.where(r < 0.3, index, 1))
        u = self.field(
            "--index=n.npy --spacing=0.005 --origin=-0.4975,-0.4975 --wavelength=0.8"
            " --plane-wave=1,0 --ppw=12"
        )
        far, exact, a = r > 0.4, 0, 0.3 * k
        for n in range(15):
            inside, slope = special.jv(n, index * a), index * special.jvp(n, index * a)
            share = (slope * special.jv(n, a) - inside * special.jvp(n, a)) / (
                inside * special.h1vp(n, a) - slope * special.hankel1(n, a)
            )
            exact += (
                (2 - (n == 0))
                * 1j**n
                * share
                * special.hankel1(n, k * r[far])
                * np.cos(n * np.arctan2(z, x)[far])
            )
        self.assertLess(relative_error(u[far], exact), 0.02)

    def test_finer_grids_converge_for_a_source_at_the_sea_floor(self):
        x, z = 10.0 * np.indices((121, 81))
        self.save("c.npy", np.full(x.shape, 1500))
        direct, far = line_source(K / 100, x - 403, z - 397), np.hypot(x - 403, z - 397) > 100
        echo = np.where(z < 405, line_source(K / 100, x - 403, z - 413), direct)
        for density, points, limit in ((2, 5, 0.1), (2, 40, 0.015), (0.0012, 40, 0.3)):
            self.save("rho.npy", np.where(z < 405, 1, density))
            u = self.field(
                "--velocity=c.npy --density=rho.npy --spacing=10 --frequency=15"
                f" --source=403,397 --ppw={points}"
            )
            exact = direct + (density - 1) / (density + 1) * echo
            self.assertLess(relative_error(u[far], exact[far]), limit, (density, points))

    def sphere(self, h, n, radius, water, index, wavelength, direction, options=""):
        """The error of the scattered field, which is taken from the total one."""
        centre, k = h * (n - 1) / 2, K * water / wavelength
        offset = h * np.moveaxis(np.indices((n, n, n)), 0, -1) - centre
        r, along = np.linalg.norm(offset, axis=-1), offset @ direction / np.linalg.norm(direction)
        filled = np.clip(0.5 + (radius - r) / h, 0, 1)
        self.save("n.npy", np.sqrt(water**2 + filled * (index**2 - water**2)))
        u = self.field(
            f"--index=n.npy --spacing={h} --origin={-centre},{-centre},{-centre} --field=total"
            f" --wavelength={wavelength} --plane-wave={','.join(map(str, direction))} {options}"
        )
        exact, incident = (
            field_of_sphere(k, index / water, radius, r, along / r),
            np.exp(1j * k * along),
        )
        return relative_error(u - incident, exact - incident)

    def test_a_bead_of_3_micrometres_scatters_as_its_series(self):
        self.assertLess(self.sphere(0.04, 90, 1.5, 1.333, 1.4, 0.532, [0, 0, 1], "--ppw=5"), 0.02)

    def test_an_absorbing_bead_in_oblique_light_scatters_as_its_series(self):
        self.assertLess(self.sphere(0.05, 38, 0.5, 1.33, 1.4 + 0.01j, 1, [1, 2, 2]), 0.01)

    @too_large_to_emulate
    def test_seven_points_in_a_sponge_keep_their_accuracy(self):
        released = "--stencil=7 --absorber=sponge"
        self.assertLess(self.sphere(0.05, 38, 0.5, 1.33, 1.4 + 0.01j, 1, [1, 2, 2], released), 0.03)
