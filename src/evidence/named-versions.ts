// Finds the version numbers in English text, with the words around them that say what each one means.

/** Not part of an address, a file name or a longer number. `3.70` and `3.70.x` are 3.70.0. */
const NUMBER =
  /(?<![a-z\d./])v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}|x))?(-(?:alpha|beta|rc|pre)[a-z\d]*(?:\.\d+)?)?(?![a-z\d]|\.\d)/g;
const MAJOR = /(?<=\b(?:version|provider) )v?(\d{1,2})(?![\w-]|\.\w)/g;
/** Past this many, the text is a pasted log. */
const MAX_NUMBERS = 200;
const REACH = 160;
const WORD = /[\w'/.-]*\w|[<>]=?/g;
const CLAUSE_END = /[.!?;](?:\s|$)|\n/;
/** Words that can stand between a preposition and a version of the provider. */
const FILLER = /^(?:the|new|newest|latest|current|version|versions|release|v|provider|plugin|s)$/;
const OTHER_PRODUCT =
  /^(?:terraform|tf|core|opentofu|tofu|terragrunt|go|golang|python|php|java|node|dotnet|tls|kubernetes|k8s|eks|aks|gke|cluster|engine|server|helm|vault|chart|module|api|sdk|cli|\w+_version)$|\/|^provider\./;

export interface NamedVersion {
  /** In three parts. */
  version: string;
  /** The words of its sentence before it, in lower case, up to but without "the provider version" and the like. */
  before: string;
  /** The words of its sentence after it. */
  after: string;
}

/** Leaves out numbers that are said to be another product's, such as Terraform's or another provider's. */
export function versionsNamedIn(prose: string, providerType: string): NamedVersion[] {
  const text = prose.toLowerCase().replaceAll("’", "'");
  const isOurName = (word: string): boolean =>
    word.replace(/^(?:.*\/)?(?:terraform-provider-|provider\.)?|_$/g, "") === providerType;
  return [...text.matchAll(NUMBER), ...text.matchAll(MAJOR)].slice(0, MAX_NUMBERS).flatMap((match) => {
    const [whole, major, minor = "0", patch = "0", prerelease = ""] = match;
    const lead = text.slice(Math.max(match.index - REACH, 0), match.index);
    // A form has the product's name in a heading, some lines above the number.
    const [owner = "", ...fillers] = lastWords(wordsOf(lead), (word) => FILLER.test(word));
    const isPlainField = /versions?\W*[:\n]\W*$/.test(lead) && !fillers.includes("provider");
    if (
      OTHER_PRODUCT.test(owner) &&
      (isOurName(owner) ? isPlainField : !fillers.includes("provider") || /\//.test(owner))
    )
      return [];

    const words = wordsOf(lead.split(CLAUSE_END).at(-1) ?? "");
    const isName = (word: string): boolean => FILLER.test(word) || isOurName(word) || word === "terraform";
    const end = match.index + whole.length;
    return {
      version: `${Number(major)}.${Number(minor)}.${Number(patch) || 0}${prerelease}`,
      before: words.slice(0, words.findLastIndex((word) => !isName(word)) + 1).join(" "),
      after: wordsOf(text.slice(end, end + REACH).split(CLAUSE_END)[0] ?? "").join(" "),
    };
  });
}

function wordsOf(text: string): string[] {
  return text.replace(/[-=]+>|→/g, " to ").match(WORD) ?? [];
}

/** The run of words at the end that pass the test, with the word before it in front. */
function lastWords(words: string[], test: (word: string) => boolean): string[] {
  const index = words.findLastIndex((word) => !test(word));
  return index < 0 ? ["", ...words] : words.slice(index);
}
