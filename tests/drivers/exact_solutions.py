"""Exact fields of point sources and plane waves, with the time factor exp(-iwt)."""

import numpy as np
from scipy import special


class Layers:
    """Flat layers. Node k of `speed` and `density` is a bed of thickness h at the depth k h."""

    def __init__(self, speed, density, h, frequency, free_surface=False):
        self.speed, self.density = np.broadcast_arrays(
            np.asarray(speed), np.asarray(density, float)
        )
        self.k = 2 * np.pi * frequency / self.speed
        self.h, self.free_surface = h, free_surface

    def node(self, depth):
        return int(np.clip(np.floor(depth / self.h + 0.5), 0, len(self.k) - 1))

    def admittance(self, depth, lateral):
        """(du/dz) / (rho u) of a wave that goes down at that depth, and its wavenumber."""
        vertical = 1j * np.sqrt(lateral**2 - self.k[self.node(depth)] ** 2 + 0j)
        return 1j * vertical / self.density[self.node(depth)], vertical

    def outwards(self, depths, lateral, last):
        """For a wave that leaves through depths[-1], where its admittance is `last`: its admittance
        at depths[0], and its value at each of the depths over that at the first."""
        steps = []
        for near, far in zip(depths[-2::-1], depths[:0:-1]):
            own, vertical = self.admittance((near + far) / 2, lateral)
            echo, turn = (own - last) / (own + last), np.exp(1j * vertical * abs(far - near))
            steps.append(turn * (1 + echo) / (1 + echo * turn**2))
            last = own * (1 - echo * turn**2) / (1 + echo * turn**2)
        return last, dict(zip(depths, np.cumprod([np.ones_like(lateral), *steps[::-1]], axis=0)))

    def spectra(self, lateral, source, depths):
        """The field at each depth, for a source that is exp(i lateral x) on the plane `source`."""
        jumps = (
            np.flatnonzero((np.diff(self.k) != 0) | (np.diff(self.density) != 0)) + 0.5
        ) * self.h
        stops = np.unique([0, source, *jumps, *depths])
        top = 1e30 if self.free_surface else self.admittance(-np.inf, lateral)[0]
        up, above = self.outwards(stops[stops <= source][::-1], lateral, top)
        down, below = self.outwards(
            stops[stops >= source], lateral, self.admittance(np.inf, lateral)[0]
        )
        at_source = -1 / self.density[self.node(source)] / (up + down)
        return np.array([at_source * (above | below)[depth] for depth in depths])

    def field(self, source, receivers):
        """By integration over the lateral wavenumber, below the poles. Points have 2 or 3 axes."""
        away = np.asarray(receivers, float) - source
        offsets, nearest = np.linalg.norm(away[:, :-1], axis=1), np.linalg.norm(away, axis=1).min()
        dip = min(3 / max(offsets.max(), nearest), abs(self.k).min() / 3)
        flat, width = 1.2 * abs(self.k).max(), 10 / nearest
        roots, weights = np.polynomial.legendre.leggauss(8)
        panels = np.arange(0, flat + 8 * width, dip)[:, None]
        t, dt = (panels + dip * (roots + 1) / 2).ravel(), np.tile(dip * weights / 2, len(panels))
        lateral = t - 1j * dip * np.tanh(t / dip)
        dt = dt * (1 - 1j * (1 - np.tanh(t / dip) ** 2))
        dt *= special.erfc((lateral - flat) / width - 4) / 2
        phases = offsets[:, None] * lateral
        kernel = np.cos(phases) if len(source) == 2 else special.jv(0, phases) * lateral / 2
        depths = np.asarray(receivers, float)[:, -1]
        return (self.spectra(lateral, source[-1], depths) * kernel) @ dt / np.pi


def scattered_by_ball(k, index, density, radius, points):
    """What a cylinder or a sphere at the origin scatters from exp(ikz), outside itself. Its index
    and density are relative to the background's."""
    r, planar = np.linalg.norm(points, axis=-1), points.shape[-1] == 2
    cosine, x = points[..., -1] / r, k * radius

    def regular(n, x, slope=False):
        return special.jvp(n, x, int(slope)) if planar else special.spherical_jn(n, x, slope)

    def outgoing(n, x, slope=False):
        singular = special.yvp(n, x, int(slope)) if planar else special.spherical_yn(n, x, slope)
        return regular(n, x, slope) + 1j * singular

    field = 0
    for n in range(int(1.3 * x) + 15):
        inside, flux = regular(n, index * x), index / density * regular(n, index * x, True)
        share = (flux * regular(n, x) - inside * regular(n, x, True)) / (
            inside * outgoing(n, x, True) - flux * outgoing(n, x)
        )
        if planar:
            angular = (2 - (n == 0)) * np.cos(n * np.arccos(cosine))
        else:
            angular = (2 * n + 1) * special.eval_legendre(n, cosine)
        field = field + 1j**n * share * outgoing(n, k * r) * angular
    return field


def scattered_by_cylinder(k, index, radius, source, points):
    """What a cylinder at the origin scatters from a unit source. All points lie outside it."""
    n, x = np.arange(-40, 41)[:, None], k * radius
    inside, flux = special.jv(n, index * x), index * special.jvp(n, index * x)
    shares = (flux * special.jv(n, x) - inside * special.jvp(n, x)) / (
        inside * special.h1vp(n, x) - flux * special.hankel1(n, x)
    )
    to, start = points @ [1, 1j], complex(*source)
    waves = special.hankel1(n, k * abs(to)) * special.hankel1(n, k * abs(start))
    return 0.25j * (shares * waves * np.exp(1j * n * np.angle(to / start))).sum(axis=0)


def sinogram_of_ball(ball, angles, pixels, distance, turns_light=False):
    """The field over the background's of a `ball` of (centre, radius, relative index), in units of
    a wavelength in the medium and with four pixels to each. `angles` may have tilts."""
    centre, radius, index = ball
    along = (np.arange(pixels) - (pixels - 1) / 2) / 4
    u, y = np.meshgrid(along, along if len(centre) == 3 else [0])
    views = []
    for angle, tilt in np.column_stack([angles, np.zeros(len(angles))])[:, :2]:
        light = np.array(
            [-np.sin(angle) * np.cos(tilt), np.sin(tilt), np.cos(angle) * np.cos(tilt)]
        )
        c, s = (1, 0) if turns_light else (np.cos(angle), np.sin(angle))
        away = np.stack([u * c - distance * s, y, u * s + distance * c], axis=-1)
        away -= centre if len(centre) == 3 else np.insert(centre, 1, 0)
        depth = away @ light
        side = np.linalg.norm(np.cross(away, light), axis=-1)
        points = np.stack([side, *(len(centre) - 2) * [0 * side], depth], axis=-1)
        field = scattered_by_ball(2 * np.pi, index, 1, radius, points)
        views.append(1 + field * np.exp(-2j * np.pi * depth))
    return np.squeeze(views)
