name: party-loyalty
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - pip:
      # pyproject.toml lists the dependencies.
      - -e .[dev]
