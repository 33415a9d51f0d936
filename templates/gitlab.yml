# A GitLab CI job that runs tflockguard. docs/gitlab.md says how to include it.
spec:
  inputs:
    package:
      description: What npm installs tflockguard from, such as a git URL with a tag, or a tarball.
    path:
      description: Directory to review. Jobs with different paths keep separate notes.
      default: .
    args:
      description: Further flags of "tflockguard gitlab", separated by spaces.
      default: ""
    job-name:
      default: tflockguard
    stage:
      default: test
    image:
      description: An image with git, and Node 20.19 or later.
      default: node:24
---
"$[[ inputs.job-name ]]":
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  inherit:
    default: [tags]
  interruptible: true
  variables:
    TFLOCKGUARD_PACKAGE: $[[ inputs.package ]]
    TFLOCKGUARD_PATH: $[[ inputs.path ]]
    TFLOCKGUARD_ARGS: $[[ inputs.args ]]
  rules:
    - if: $CI_MERGE_REQUEST_IID
    # GitLab shows what a merge request adds and fixes only against a report of the target branch.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # With a prefix of its own, npm reads neither the repository's .npmrc nor its package.json.
    - tools="$(mktemp -d)"
    - npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund "$TFLOCKGUARD_PACKAGE"
    # Old problems must not stop the default branch. Globs in the flags are for tflockguard, not the shell.
    - |
      set -f
      if [ -z "$CI_MERGE_REQUEST_IID" ]; then TFLOCKGUARD_ARGS="$TFLOCKGUARD_ARGS --fail-on never"; fi
      "$tools/node_modules/.bin/tflockguard" gitlab $TFLOCKGUARD_ARGS -- "$TFLOCKGUARD_PATH"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
