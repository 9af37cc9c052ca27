- id: countersign-preflight
  name: Countersign preflight
  description: Checks the staged change for broken shell, data files and workflows. Runs nothing from the repository.
  entry: countersign preflight --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
