// What a later release has lost of a recording. It may add anything, anywhere.

/** These may be reworded. */
const WORDING = new Set(["message", "title", "why", "label"]);
/** These may come and go as more is examined, but those that are there keep their fields. */
const INCIDENTAL = new Set(["gaps", "related", "advisories"]);
/** The first release called an upgrade `low` without having examined it, and every major `high`. */
const RISKS = ["low", "medium", "high"];
/** It also warned of fewer `h1:` hashes where the `zh:` ones still vouch for every platform. */
const LOWERED = /\(lock-hashes-dropped[^)]*\)\.(severity|level)$/;

export function losses(recorded, actual, place = "", key = ""): string[] {
  const lost = [`${place} was ${JSON.stringify(recorded)}, and is ${JSON.stringify(actual)}`];
  if (kindOf(recorded) !== kindOf(actual)) return lost;
  if (Array.isArray(recorded)) {
    if (INCIDENTAL.has(key)) return actual.flatMap((item) => lostFields(recorded[0], item, `${place}[]`));
    return recorded.flatMap((item, index) => lostItem(item, actual, `${place}[${index}]`));
  }
  if (kindOf(recorded) === "object") {
    return Object.keys(recorded).flatMap((name) => losses(recorded[name], actual[name], `${place}.${name}`, name));
  }
  const isCorrectedRisk = key === "risk" && RISKS.includes(recorded) && RISKS.includes(actual);
  const isCorrectedSeverity = LOWERED.test(place) && recorded === "warning" && ["notice", "note"].includes(actual);
  return recorded === actual || WORDING.has(key) || isCorrectedRisk || isCorrectedSeverity ? [] : lost;
}

/** Any item of the list may stand for it. Where none does, the losses are those of the nearest. */
function lostItem(item, list, place): string[] {
  if (kindOf(item) !== "object" || !list.length) {
    return list.includes(item) ? [] : [`${place} is gone: ${JSON.stringify(item)}`];
  }
  const name = [item.rule, item.ruleId, item.file].filter(Boolean).join(" ");
  const candidates = list.map((candidate) => losses(item, candidate, name ? `${place}(${name})` : place));
  return candidates.reduce((best, next) => (next.length < best.length ? next : best));
}

function lostFields(sample, item, place): string[] {
  const names = kindOf(sample) === "object" ? Object.keys(sample) : [];
  return names.filter((name) => kindOf(sample[name]) !== kindOf(item[name])).map((name) => `${place}.${name} is gone`);
}

function kindOf(value): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}
