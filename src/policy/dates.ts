// Dates as people type them. Date.parse would guess at 01/02/2030, and read 2030/06/30 in the machine's own zone.
import * as z from "zod";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const ISO = "2027-06-30";

/** JSON Schema has no flag for letter case. */
export const eitherCase = (text: string): string =>
  text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

const YEAR = String.raw`(\d{4})`;
const MONTH = "(0?[1-9]|1[0-2])";
const DAY = String.raw`(0?[1-9]|[12]\d|3[01])`;
const LATE_DAY = String.raw`(1[3-9]|2\d|3[01])`;
const NAME = `(${eitherCase(MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|"))})\\.?`;
const ORDINAL = `${DAY}(?:${eitherCase("st|nd|rd|th")})?`;
const TIME = String.raw`(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|UTC|[+-]00:?00)?)?`;

/** Each pattern, with the order of its year, month and day. */
const FORMS: [pattern: string, order: string][] = [
  [`${YEAR}[-/.]${MONTH}[-/.]${DAY}`, "ymd"],
  [`${LATE_DAY}[-/.]${MONTH}[-/.]${YEAR}`, "dmy"],
  [`${MONTH}[-/.]${LATE_DAY}[-/.]${YEAR}`, "mdy"],
  [
    `(?=${Array.from(MONTHS.keys(), (index) => `0?${index + 1}[-/.]0?${index + 1}[-/.]`).join("|")})${MONTH}[-/.]${DAY}[-/.]${YEAR}`,
    "mdy",
  ],
  [`${ORDINAL}\\.?[- ]${NAME},?[- ]${YEAR}`, "dmy"],
  [`${NAME} ${ORDINAL},? ${YEAR}`, "mdy"],
];
const PATTERNS = FORMS.map(([pattern, order]) => ({ pattern: new RegExp(`^${pattern}${TIME}$`), order }));

/** As YYYY-MM-DD, whether or not the calendar has that day. */
function isoOf(text: string): string | undefined {
  for (const { pattern, order } of PATTERNS) {
    const parts = pattern.exec(text);
    if (!parts) continue;
    const [year = "", month = "", day = ""] = [..."ymd"].map((part) => parts[order.indexOf(part) + 1]);
    const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
    return `${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  }
  return undefined;
}

function faultOf(text: string): string {
  const [, first = "", second = "", year = ""] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b/.exec(text) ?? [];
  if (year.length === 2) return `it is ambiguous, as the year has only two digits. Write it like ${ISO}`;
  if (!year || [first, second].some((part) => !MONTHS[Number(part) - 1])) return `must be a date such as ${ISO}`;
  const [a, b] = [first, second].map((part) => part.padStart(2, "0"));
  return `it is ambiguous, as either number could be the month. Write ${year}-${b}-${a} or ${year}-${a}-${b}`;
}

const calendarDay = z.iso.date();

/** Gives YYYY-MM-DD. */
export const daySchema = z
  .string({ error: `must be a date such as ${ISO}` })
  .transform((text, context) => {
    const day = isoOf(text);
    if (day && calendarDay.safeParse(day).success) return day;
    context.addIssue({ code: "custom", input: text, message: day ? "the calendar has no such day" : faultOf(text) });
    return z.NEVER;
  })
  .meta({ pattern: `^(?:${FORMS.map(([pattern]) => pattern).join("|")})${TIME}$`, not: { pattern: impossibleDays() } });

/** For an editor, which has only the patterns: the days that a month lacks, on either side of it. */
function impossibleDays(): string {
  const february = `0?2|${eitherCase("feb")}[a-zA-Z]*`;
  const pair = (month: string, day: string): string =>
    String.raw`(?:^|[-/.])(?:(?:${month})\W{1,2}${day}|${day}[a-zA-Z]*\W{1,2}(?:${month}))(?![\d:])`;
  const leapYear = String.raw`\b(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)\b`;
  const short = `0?[469]|11|(?:${eitherCase("apr|jun|sep|nov")})[a-zA-Z]*`;
  return `${pair(february, "3[01]")}|${pair(short, "31")}|^(?!.*${leapYear}).*${pair(february, "29")}`;
}
