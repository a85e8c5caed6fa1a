# Local hooks, so that they use the versions in requirements.lock. Run `make install` first.
default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
        stages: [pre-commit]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
        stages: [pre-commit]
      - id: lint
        name: types, imports and generated files
        entry: make lint
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-push]
