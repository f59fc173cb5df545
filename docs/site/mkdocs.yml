# docs/site/build.sh builds this site. hooks.py adds the pages that lie outside docs.
site_name: Lytikos
docs_dir: ..
site_dir: ../../build/site
exclude_docs: /site/
use_directory_urls: false  # so that the site opens from the disk
hooks: [hooks.py]
plugins: [search]

theme:
  name: material
  font: false  # the site loads nothing from elsewhere
  features: [content.code.copy, navigation.footer, search.highlight]
extra_css: [extra.css]
extra:
  polyfills: [search/worker.js]  # hooks.py writes it, and the theme loads it before its own script

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /examples/

nav:
  - Overview: index.md
  - First steps: [first-matrix.md, first-waves.md, first-embedding.md]
  - Dense systems:
      [lu-and-cholesky.md, ldlt.md, accuracy.md, dense.md, algebra.md, inverses.md,
       saved-factors.md, dense-tuning.md, hpl.md]
  - Sparse systems: [sparse.md, sparse-direct.md, sparse-iterative.md]
  - Waves:
      [helmholtz.md, models.md, wave-accuracy.md, surveys.md, tables.md, transducers.md,
       resuming.md, wave-solvers.md, inversion.md, gathers.md, tomography.md,
       waves-in-cpp.md]
  - Your own program:
      [python.md, python-parallel.md, c-and-fortran.md, embedding.md, trilinos.md,
       trilinos-packages.md, scalapack.md]
  - Your machine:
      [building.md, gpus.md, tuning.md, running.md, planning.md, allreduce.md, benchmarks.md]
  - Reference:
      - command-line.md
      - files.md
      - api.md
      - C++ and C reference: reference/index.html
      - performance.md
      - platforms.md
      - glossary.md
      - CHANGELOG.md
  - Developing Lytikos:
      [CONTRIBUTING.md, architecture.md, wave-methods.md, cost-model.md, emulator.md]
