// Draws docs/comment.png: the comment that the built Action posts to the tests' mock of GitHub for the example.
// Usage: npx tsx scripts/render-comment.ts. It needs chromium on PATH and a colour emoji font.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { marked } from "marked";
import { pullRequest } from "../test/forges/github/mock/events.js";
import type { Files } from "../test/forges/github/mock/origin.js";
import { bareCopy, runStep } from "../test/forges/github/mock/runner.js";
import { MockGitHub } from "../test/forges/github/mock/server.js";

const WIDTH = 900;
const STYLE = `
  body { margin: 0; padding: 8px; color: #1f2328; font: 14px/1.5 "Liberation Sans", Helvetica, Arial, "Noto Color Emoji", sans-serif; }
  article { border: 1px solid #d1d9e0; border-radius: 6px; overflow: hidden; }
  header { padding: 8px 16px; background: #f6f8fa; border-bottom: 1px solid #d1d9e0; color: #59636e; }
  header b { color: #1f2328; }
  main { padding: 16px 16px 0; }
  h3, p, table, details { margin: 0 0 16px; }
  h3 { font-size: 1.25em; }
  table { border-collapse: collapse; }
  th, td { padding: 6px 13px; border: 1px solid #d1d9e0; }
  tbody tr:nth-child(even) { background: #f6f8fa; }
  code { padding: 0.2em 0.4em; border-radius: 6px; background: #818b981f; font: 85% "Liberation Mono", Menlo, monospace; }
  a { color: #0969da; text-decoration: none; }
  sub { line-height: 0; font-size: 75%; }`;

function filesIn(directory: string): Files {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((file) => [path.relative(directory, file), readFileSync(file)]));
}

function photograph(markdown: string, scratch: string, picture: string): void {
  const page = path.join(scratch, "comment.html");
  writeFileSync(
    page,
    `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>
    <article><header><b>github-actions</b> commented</header><main>${marked.parse(markdown, { async: false })}</main></article>
    <script>document.title = document.body.offsetHeight</script>`,
  );
  const chromium = (height: number, flag: string): string => {
    const flags = [
      "--headless",
      "--hide-scrollbars",
      "--disable-background-networking",
      "--force-device-scale-factor=2",
    ];
    // Chromium's sandbox cannot start as root, which is who runs it in a container.
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    flags.push(`--user-data-dir=${path.join(scratch, "profile")}`, `--window-size=${WIDTH},${height}`, flag);
    return execFileSync("chromium", [...flags, pathToFileURL(page).href], { encoding: "utf8", stdio: "pipe" });
  };
  // A screenshot is as tall as the window, so the page is measured first.
  const height = Number(/<title>(\d+)/.exec(chromium(2000, "--dump-dom"))?.[1]);
  chromium(height, `--screenshot=${path.resolve(picture)}`);
}

const github = await MockGitHub.start();
try {
  const base = filesIn("fixtures/example/base");
  const deletions = Object.fromEntries(Object.keys(base).map((file) => [file, null]));
  github.push("main", base);
  github.push("feature", { ...deletions, ...filesIn("fixtures/example/head") });
  const step = await runStep(bareCopy(path.join(github.scratch, "action")), github, pullRequest(github));
  const [comment] = github.comments;
  if (!comment) throw new Error(`The Action posted no comment:\n${step.log}`);
  photograph(comment.body, github.scratch, "docs/comment.png");
  console.log(comment.body);
} finally {
  github.stop();
}
