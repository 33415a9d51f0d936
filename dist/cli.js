#!/usr/bin/env node
import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as m,b as T,e as f,f as b}from"./chunks/chunk-PKNSKHCK.js";import{f as E,h as O,i as R}from"./chunks/chunk-W73HGZB7.js";import"./chunks/chunk-6FEPAYMM.js";import"./chunks/chunk-QBYJPZ6F.js";import{b as y}from"./chunks/chunk-PSF7RWSO.js";import"./chunks/chunk-U7PZWMCO.js";import{a as w}from"./chunks/chunk-WCEKGG3Z.js";import{D as a,E as k,d as g,e as s,f as d,g as v,p as x,ta as F}from"./chunks/chunk-ZRGBO2AF.js";var c=g(w(),1);import{existsSync as q}from"node:fs";var u=(e,o)=>{let{values:r,positionals:t}=m(e,f,1);return L(r,t[0],o)},C=(e,o)=>{let{values:r,positionals:t}=m(e,f,3),[n,i,p]=t;if(!n||!i)throw new s('preview needs a provider and a version, as in "tflockguard preview hashicorp/aws 6.0.0".');return L(r,p,o,{provider:n,version:i})};async function L(e,o=".",r,t){let n={text:B=>R(B,r),json:y,markdown:E,sarif:O},i=T("format",e.format,["text","json","markdown","sarif"])??"text",[p,_]=await b(e,o,r),h=await F({...p,preview:t},_);return{output:n[i](h),status:h.verdict==="pass"?0:1}}var j=g(w(),1);function $(e){let{severity:o,summary:r,why:t,fix:n,acceptable:i}=a[e];return`${e} (${o})

${r}

Why: ${t}

Fix: ${n}

To let one finding stand, put this on its line or the one above:
  # tflockguard:ignore ${e} -- the reason
To change the rule's severity or switch it off, set this in .tflockguard.yml:
  rules: { ${e}: off }
${i?`On a pull request, the accept label also covers it.
`:""}`}function P(){return Object.entries(a).map(([e,{severity:o,summary:r}])=>`${e.padEnd(29)} ${o.padEnd(8)} ${r}
`).join("")}var A=e=>{let[o]=m(e,{},1).positionals;if(o!==void 0&&!k(o))throw new s(`There is no rule "${o}". Did you mean "${(0,j.closest)(o,Object.keys(a))}"?`);return Promise.resolve({output:o===void 0?P():$(o),status:0})};var S=`tflockguard checks Terraform and OpenTofu for missing locks, loose constraints and risky upgrades.

Usage:
  tflockguard [check] [PATH]                   audit a directory, or with --base review a change
  tflockguard preview PROVIDER VERSION [PATH]  show what an upgrade would do to every root
  tflockguard fix [PATH] [--dry-run]           apply the safe fixes, or print them as a diff
  tflockguard history [PATH]                   show which provider versions each root had, and when
  tflockguard explain [RULE]                   explain a rule, or list them all

Flags of check and preview (fix takes those marked *):
  --base REF              * compare with the merge base of REF and the head
  --head REF                review this commit in place of the work tree
  --format FORMAT           text (default), json, markdown or sarif
  --config FILE           * the policy, in place of .tflockguard.yml
  --root GLOB             * treat these directories as roots; may be repeated
  --engine ENGINE         * terraform or opentofu, for every root
  --fail-on LEVEL           error (default), warning or never
  --offline               * make no request to any registry or changelog host
  --probe GLOB            * allow downloading and running these providers; may be repeated
  --plan ROOT=FILE          the output of "terraform show -json" for a root; may be repeated
  --registry-host HOST    * allow requests to a private registry; may be repeated

Flags of history:
  --provider GLOB           only these providers; may be repeated
  --since DATE|REF          only what was in force from this date or commit on
  --head REF                end at this commit in place of HEAD
  --format FORMAT           text (default) or json
  --config, --root and --engine as for check

  -h, --help                print this
  -v, --version             print the version

Exit status: 0 pass, 1 fail, 2 could not run.
`;var I=new Map([["check",u],["preview",C],["fix",async(...e)=>(await import("./chunks/fix-2AW6O6M4.js")).fix(...e)],["history",async(...e)=>(await import("./chunks/history-S4DT3C4I.js")).history(...e)],["explain",A]]);async function H(e,o){let[r=""]=e;if(r==="help"||e.includes("--help")||e.includes("-h"))return{output:S,status:0};if(r==="--version"||r==="-v")return{output:`${v()}
`,status:0};let t=I.get(r);if(t)return t(e.slice(1),o);let n=(0,c.closest)(r,[...I.keys()]);if(r&&!r.startsWith("-")&&(0,c.distance)(r,n)<=2&&!q(r))throw new s(`"${r}" is neither a command nor a directory. Did you mean "${n}"?`);return u(e,o)}import{setFlagsFromString as V}from"node:v8";var N="--no-turbo-inlining --no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation --semi-space-growth-factor=16 --heap-growing-percent=300",J={20:`${N} --interrupt-budget=500000`,24:N};function U(){let e=J[parseInt(process.versions.node)];e&&V(e)}var G=2;function M(e){process.stderr.write(`tflockguard: ${x(e)}
`)}function l(e){let o=e instanceof s||e instanceof Error&&"syscall"in e;M(o?d(e):`internal error: ${d(e)}. Please report this as a bug.`),process.exit(G)}process.exitCode=G;process.on("uncaughtException",l);process.stdout.on("error",e=>e.code==="EPIPE"?process.exit():l(e));U();var{NO_COLOR:W,FORCE_COLOR:D,TERM:Y}=process.env,z=!W&&(D?D!=="0":!!process.stdout.isTTY&&Y!=="dumb");H(process.argv.slice(2),{colour:z,onProgress:M}).then(({output:e,status:o})=>{process.exitCode=o,process.stdout.write(e,r=>r??process.exit())},l);
