name: party-loyalty
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      # pyproject.toml lists the dependencies.
      - -e .[dev]
