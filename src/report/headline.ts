import { isIntroduced, type Review } from "../common/result.js";
import { count } from "../common/wording.js";

/** The verdict in a few words of plain text. */
export function headline(review: Review, subject: string): string {
  return outcome(review, subject) + unexamined(review);
}

/** Whether a version moves where no root could be checked against it. */
export function hasUnreadChange({ gaps }: Review): boolean {
  return gaps.some(({ code }) => code === "unread-change");
}

function outcome(review: Review, subject: string): string {
  const blocking = review.findings.filter((finding) => finding.blocking).length;
  const risk = review.risk === "none" ? "" : `${review.risk} risk, `;
  const problems = count(blocking, "problem");
  const s = blocking === 1 ? "s" : "";
  const quiet = !review.changes.length && !review.findings.some(isIntroduced) && !hasUnreadChange(review);

  if (review.mode === "preview") {
    if (blocking) return `${risk}${problems} to fix before this upgrade`;
    if (quiet) return "this upgrade changes no root";
    return `${risk}${review.coverage === "full" ? "nothing blocks this upgrade" : "no problem found so far"}`;
  }
  if (review.mode === "audit") {
    if (blocking) return `${risk}${problems} fail${s} the check`;
    if (!review.roots.length && quiet) return "no Terraform roots found";
    return `${risk}${quiet ? "no problems" : "nothing fails the check"} in ${count(review.roots.length, "root")}`;
  }
  if (blocking) return `${risk}${problems} block${s} this ${subject}`;
  return quiet ? "no version changes and no new problems" : `${risk}nothing blocks this ${subject}`;
}

function unexamined({ coverage }: Review): string {
  return { full: "", partial: "; only partly checked", none: "; the upgrade was not checked" }[coverage];
}
