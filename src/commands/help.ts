export const HELP = `tflockguard checks Terraform and OpenTofu for missing locks, loose constraints and risky upgrades.

Usage:
  tflockguard [check] [PATH]                   audit a directory, or with --base review a change
  tflockguard outdated [PATH]                  list what is behind, and what stands in the way
  tflockguard preview PROVIDER VERSION [PATH]  show what an upgrade would do to every root; VERSION may be "latest"
  tflockguard upgrade PROVIDER VERSION [PATH]  make that upgrade in the roots that can take it
  tflockguard lock [PATH]                      write and mend lock files, without Terraform
  tflockguard fix [PATH] [--dry-run]           apply the safe fixes, or print them as a diff
  tflockguard history [PATH]                   show which provider versions each root had, and when
  tflockguard gitlab [PATH]                    check as a GitLab job: one note, and a Code Quality report
  tflockguard explain [RULE]                   explain a rule, or list them all

Flags of check and preview (fix takes those marked *):
  --base REF              * compare with the merge base of REF and the head
  --head REF                review this commit in place of the work tree
  --staged                  review what is staged for the next commit, against HEAD
  --format FORMAT           text (default), json, markdown, sarif or gitlab
  --config FILE           * the policy, in place of .tflockguard.yml
  --root GLOB             * treat these directories as roots; may be repeated
  --engine ENGINE         * terraform or opentofu, for every root
  --fail-on LEVEL           error (default), warning or never
  --offline               * make no request at all
  --probe GLOB            * also download and run these providers, beside hashicorp/*; "none" runs none
  --plan ROOT=FILE          the output of "terraform show -json" for a root; may be repeated
  --registry-host HOST    * allow requests to a private registry or git host; may be repeated

Flags of outdated:
  --format FORMAT           text (default), markdown or json
  --config, --root, --engine, --offline, --probe and --registry-host as for check

Flags of lock and upgrade:
  --platform OS_ARCH        lock for this platform; may be repeated (default: the policy's, else this machine)
  --dry-run                 write nothing, and print a diff
  --config, --root, --engine, --offline and --registry-host as for check; upgrade also takes --probe

Flags of gitlab: those of check, except --base, --head, --staged and --format, and
  --comment WHEN            when to start the note: auto (default), always or never

Flags of history:
  --provider GLOB           only these providers; may be repeated
  --since DATE|REF          only what was in force from this date or commit on
  --head REF                end at this commit in place of HEAD
  --format FORMAT           text (default) or json
  --config, --root and --engine as for check

  -h, --help                print this
  -v, --version             print the version

Exit status: 0 pass, 1 fail, 2 could not run.
`;
