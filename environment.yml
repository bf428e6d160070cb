name: party-loyalty
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      # pyproject.toml lists the dependencies.
      - -e .[dev]
