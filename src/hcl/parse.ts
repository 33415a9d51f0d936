import { isUtf16 } from "../tree/encoding.js";
import { readJson } from "./json.js";
import { readNative } from "./reader.js";
import type { Interest } from "./skim.js";
import type { Source } from "./source.js";
import { type Fault, type ParsedFile, Trip } from "./syntax.js";

/** Reads a file as far as it can. It never throws on bad input: the result carries the fault. */
export function parseFile(source: Source, name = source.path, interest?: Interest): ParsedFile {
  const file: ParsedFile = { attributes: [], blocks: [], modern: false };
  const isJson = name.endsWith(".json");
  const saved = badlySaved(source.text, isJson);
  if (saved) return { ...file, fault: { source, start: 0, ...saved, certain: true } };
  try {
    if (isJson) readJson(source, file, name);
    else readNative(source, file, interest);
  } catch (error) {
    if (!(error instanceof Trip)) throw error;
    file.fault = faultOf(source, error, isJson);
  }
  file.fault = conflictIn(source, file) ?? file.fault;
  return file;
}

function badlySaved(text: string, isJson: boolean): Pick<Fault, "problem" | "remedy"> | undefined {
  if (isUtf16(text)) {
    return {
      problem: "It is saved as UTF-16, as Windows PowerShell does, and Terraform reads only UTF-8.",
      remedy: "Save it as UTF-8.",
    };
  }
  if (isJson && text.startsWith("\ufeff")) {
    return {
      problem: "It starts with a byte order mark, which Terraform rejects in JSON.",
      remedy: "Save it as UTF-8 without one.",
    };
  }
  if (!isJson && !text.includes("\n") && /^[^#/]*\r/.test(text)) {
    return { problem: "Its lines end in a carriage return alone.", remedy: "Save it with LF or CRLF line ends." };
  }
  return undefined;
}

function faultOf(source: Source, { offset, message, tooDeep }: Trip, isJson: boolean): Fault {
  const remedy = tooDeep ? "Flatten it." : "Mend it; `terraform validate` shows the same fault.";
  return { source, start: offset, problem: message, remedy, certain: tooDeep || isJson };
}

/** Inside brackets the reader steps over conflict markers, so they are looked for in files that it read well too. */
function conflictIn(source: Source, file: ParsedFile): Fault | undefined {
  if (!source.text.includes("<<<<<<<")) return undefined;
  const start = source.text.search(/^\ufeff?<{7}( |\r?$)/m);
  if (start < 0) return undefined;
  const problem = "It holds merge conflict markers.";
  // The markers may be the text of a heredoc or a comment, unless the reader tripped as well.
  return {
    source,
    start,
    problem,
    remedy: "Resolve the conflict.",
    certain: file.fault !== undefined,
    isConflict: true,
  };
}
