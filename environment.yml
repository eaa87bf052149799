# For conda users: `conda env create -f environment.yml`. Versions come from the lock file.
name: hyperpursuit
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c requirements.lock
      - -e .
