name: tflockguard
description: Review Terraform and OpenTofu pull requests for missing lock files, loose constraints and risky provider upgrades
branding:
  icon: lock
  color: purple

# Inputs that .tflockguard.yml can also set have no default here: it would override the file.
inputs:
  github-token:
    description: Token for fetching commits, reading labels and writing the comment.
    default: ${{ github.token }}
  path:
    description: Directory to review, relative to the repository. Steps with different paths keep separate comments.
    default: "."
  config:
    description: Policy file to use in place of .tflockguard.yml, relative to the repository.
  fail-on:
    description: Lowest severity that fails the check (error, warning or never). Overrides the policy file.
  comment:
    description: When to create the pull request comment (auto, always or never). With auto, only when there is a version change or a new finding.
    default: auto
  check-run:
    description: Publish every annotation in a check run, beyond the ten of each level that a step may show. Needs the checks write permission.
    default: "false"
  suggestions:
    description: Offer fixes on lines in the diff as review suggestions.
    default: "false"
  sarif-file:
    description: Write a SARIF 2.1.0 report to this file.
  plans:
    description: Plans from "terraform show -json", one ROOT=FILE on each line.
  probe:
    description: Further providers whose binaries may be downloaded and run to learn what an upgrade changes, one glob on each line. hashicorp/* is probed by default, and "none" switches probing off.
  offline:
    description: Ask no registry, module host, changelog or issue tracker, and download no provider. The commits and the comment still go through GitHub.
    default: "false"
  registry-hosts:
    description: Private registries, and git hosts of modules, that may be contacted, one on each line.
  accept-label:
    description: Label that accepts the upgrades in a pull request. An empty value turns this off.
    default: tflockguard-accept

outputs:
  verdict:
    description: pass or fail.
  risk:
    description: none, low, medium or high. Low means that every change was examined and nothing was found.
  coverage:
    description: How much of the effect of the version changes was examined (full, partial or none).
  errors:
    description: Number of errors that are new, worsened or blocking.
  warnings:
    description: Number of warnings that are new or worsened.
  changes:
    description: JSON array of the version changes, as in the JSON report.
  affected-roots:
    description: JSON array of the paths of the affected roots, fit for a job matrix.
  report-file:
    description: Path of the full JSON report.

runs:
  using: node24
  main: dist/action.js
