"""What the pictures of `--plot` show, and where."""

import numpy as np
from matplotlib.image import imread
from program import ProgramTest
from scipy import ndimage

SLOW, FAST = (246, 238, 190), (52, 60, 100)
SOURCE, RECEIVER, FREE_SURFACE = (255, 214, 0), (255, 255, 255), (190, 30, 160)
OUTLINE = (0, 200, 230)
RUN = "helmholtz --velocity=c.npy --spacing=10 --frequency=9 --layer=5 --plot=u.png"


class Pictures(ProgramTest):
    def draw(self, shape, options, variables=None):
        """Draws a slow layer above a fast one of the same thickness."""
        self.save("c.npy", np.where(np.indices(shape)[-1] < shape[-1] / 2, 1500.0, 2000.0))
        self.report(f"{RUN} {options}", variables=variables)
        self.pixels = np.rint(255 * imread(self.folder / "u.png"))

    def where(self, colour):
        return (self.pixels == colour).all(axis=2)

    def patches(self, mask, least):
        """The rows and columns of each patch with at least so many pixels, from the top."""
        labels, _ = ndimage.label(mask)
        return [box for box in ndimage.find_objects(labels) if mask[box].sum() >= least]

    def models(self):
        return self.patches(self.where(SLOW) | self.where(FAST), 5000)

    def shares(self, colour, box):
        """The middle of a colour within a box, in shares of the box's width and height."""
        found = self.where(colour)[box]
        return (np.argwhere(found).mean(axis=0) / found.shape)[::-1]

    def test_each_thing_is_in_its_place(self):
        self.write("r.txt", "3554450,150\n")
        survey = "--source=3554150,50 --receivers=r.txt --receiver-output=d.csv"
        self.draw((61, 22), f"--origin=3554000,0 --free-surface=zmin {survey}")
        (model,) = self.models()
        rows, columns = model
        aspect = (rows.stop - rows.start) / (columns.stop - columns.start)
        self.assertAlmostEqual(aspect, 210 / 600, delta=0.01)
        for colour, expected in (
            (SLOW, (0.5, 0.25)),
            (SOURCE, (150 / 600, 50 / 210)),
            (RECEIVER, (450 / 600, 150 / 210)),
        ):
            np.testing.assert_allclose(self.shares(colour, model), expected, atol=0.01)
        surface = self.where(FREE_SURFACE)
        self.assertTrue(surface[rows.start - 1, columns].all())
        self.assertFalse(surface[rows.start : rows.stop + 5].any())

        # The field is greatest at the source, and so has the red end of the scale there.
        rows, columns = self.patches(self.where(SOURCE), 30)[1]
        red, _, blue = self.pixels[rows.stop + 6, (columns.start + columns.stop) // 2]
        self.assertGreater(red, 2 * blue)

    def test_a_thin_model_is_stretched_and_no_label_is_cut_off(self):
        for shape in ((300, 4), (4, 300), (3, 4)):
            with self.subTest(shape):
                self.draw(shape, "--origin=3554000,-20 --source=3554010,-10")
                (model,) = self.models()
                self.assertGreaterEqual(min(self.pixels[model].shape[:2]), 150)
                self.assertLess(max(self.pixels.shape), 1700)
                self.pixels[10:-10, 10:-10] = 255
                self.assertTrue((self.pixels == 255).all())

    def test_three_planes_pass_through_the_source(self):
        self.draw((13, 11, 10), "--source=30,80,20")
        models = sorted(self.models(), key=lambda box: box[1].start)
        expected = [(30 / 120, 20 / 90), (80 / 100, 20 / 90), (30 / 120, 80 / 100)]
        np.testing.assert_allclose([self.shares(SOURCE, m) for m in models], expected, atol=0.01)

    def test_the_planes_may_be_chosen(self):
        self.draw((13, 11, 10), "--source=30,80,20 --plot-through=90,80,70")
        marked = [
            self.where(SOURCE)[box].any() for box in sorted(self.models(), key=lambda b: b[1].start)
        ]
        self.assertEqual(marked, [True, False, False])

    def test_the_modulus_is_brightest_at_the_source_and_decibels_show_more(self):
        dark = {}
        for part in ("modulus", "decibels"):
            self.draw((61, 41), f"--source=150,100 --plot-part={part}")
            rows, columns = self.patches(self.where(SOURCE), 30)[1]
            row, column = rows.stop + 4, (columns.start + columns.stop) // 2
            near, dark[part] = self.pixels[row, [column, column + 300]].sum(axis=1)
            self.assertGreater(near, dark[part] + 30)
        self.assertGreater(dark["decibels"], 2 * dark["modulus"])

    def test_an_extended_source_is_drawn_as_its_outline(self):
        self.draw((61, 41), "--disc=300,100,0,1,400")
        self.assertFalse(self.where(SOURCE).any())
        (model,) = self.models()
        rows, columns = np.nonzero(self.where(OUTLINE)[model])
        self.assertLess(np.ptp(rows), 6)
        self.assertAlmostEqual(np.ptp(columns) / self.pixels[model].shape[1], 400 / 600, delta=0.05)

    def test_a_machine_without_fonts_still_gets_its_picture(self):
        self.write("fonts.conf", "<fontconfig><cachedir>cache</cachedir></fontconfig>")
        self.draw((20, 10), "--source=50,20", {"FONTCONFIG_FILE": str(self.folder / "fonts.conf")})
        self.assertEqual(len(self.models()), 1)
