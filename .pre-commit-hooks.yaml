# dist/ is self-contained, so these need only Node on PATH and install nothing.
- id: tflockguard
  name: tflockguard
  description: Fails on the lock, constraint and upgrade problems that this commit introduces.
  entry: dist/cli.js check --staged --offline
  language: script
  pass_filenames: false
  # A commit that only deletes a lock file has no file to match.
  always_run: true
- id: tflockguard-audit
  name: tflockguard (every root)
  description: Fails on any lock or constraint problem in the repository, old or new.
  entry: dist/cli.js check --offline
  language: script
  pass_filenames: false
  always_run: true
