// The forms of random expressions, by the sort of value that they give. `‹sort›` stands for another expression.
const words = (text: string): string[] => text.trim().split(/\s+/);
const forms = (text: string): string[] => text.trim().split(/ ¦ |\n\s*/);
const calls = (names: string, args: string): string[] => words(names).map((name) => `${name}(${args})`);
const operators = (signs: string, sort: string): string[] =>
  words(signs).flatMap((sign) => [`‹${sort}› ${sign} ‹${sort}›`, `(‹${sort}› ${sign} ‹${sort}›)`]);

export const LEAVES: Record<string, string[]> = {
  string: [
    ...words(String.raw`"" "a" "a" "b" "c" "A" "ab" "a-b" "a,b,,c" "1" "0" "01" "1.50" "-2" "1e2" "true" "false" "null"
      "a/b/c.tf" "/a//b/" "../x" "é" "e\u0301" "ß" "İ" "日本" "😀" "\uff5e" "👍🏽" "a\nb\n" "a\r\n" "\t" "<&>" "q\"\\"
      "$$" "%%" "$\u007b" "YQ==" "aaa" "\u0085a\ufeff"`),
    ...['" a b "', '"hello big_world x2y"', '"$${a}"', '"%%{a}"', '"$$${a}"', '"a$"'],
  ],
  number: words(`0 0 1 1 1 2 2 3 4 5 10 255 -1 -2 0.5 1.5 -2.25 0.1 0.3 1e3 1.0 007 1000000 1e-7 4294967296
    9007199254740991 9007199254740993 0.30000000000000004 1e30`),
  bool: words("true false"),
  list: forms(`[] ¦ ["a"] ¦ ["b", "a", "b"] ¦ [1, 2] ¦ [10, 9, 1] ¦ ["a", 1] ¦ [null] ¦ ["", "a", null] ¦ [[1], []] ¦ [true]
    [{ a = 1 }, { a = "x" }] ¦ [{ a = 2, b = [] }, { a = 10, b = ["c"] }] ¦ toset(["b", "a"]) ¦ tolist([]) ¦ toset([])`),
  map: forms(`{} ¦ { a = 1 } ¦ { b = "x", a = "y" } ¦ { a = null } ¦ { a = 1, b = "x" } ¦ { a = ["b"], c = [] } ¦ tomap({})
    { a = { b = 1 } } ¦ { "10" = 1, "9" = 2, A = 3 } ¦ tomap({ a = "x" }) ¦ { null = 1, true = 2, 3 = 4 }`),
  small: words("0 0 1 1 2 3 -1 8"),
  key: words('"a" "a" "b" "c" 0'),
  pattern:
    words(String.raw`"a" "^a" "b$" "[a-z]+" "a*" "" "(a)(b)?" "(?P<x>.)(?P<y>.)?" "\\d+" "\\s" "\\w+" "(?i)a" "a|ab"
    "[[:alpha:]]" "\\pL" "." "(?s).+" "\\b" "(a*)*" "(?m)^" "[^a]" "(" "(?=a)" "(a)\\1" "a+?" "(?P<x>a)(b)" "a{2}" "\\z"`),
  replacement: words('"" "x" "$1" "$1x" "$${1}x" "$0$0" "$$" "$x" "$" "$9" "\\\\1" "$&"'),
  verb: words(
    `%s %s %d %v %#v %q %t %5s %-5s %05s %.1s %03d %-4d %+d %x %X %b %o %f %.2f %6.1f %e %g %5v %[1]s %[2]v %% % %z`,
  ),
  cidr: words(
    '"10.0.0.0/16" "10.1.2.3/8" "192.168.0.0/30" "0.0.0.0/0" "255.255.255.0/24" "010.0.0.0/8" "fd00::/56" "10.0.0.0"',
  ),
  json: [
    "1.10",
    "1e400",
    '{"a":1,"a":"x"}',
    '{"b":[null,{}],"a":"\\u00e9\\ud83d"}',
    " [1, true] ",
    "[1,]",
    "{} x",
    "",
    "null",
  ].map((text) => JSON.stringify(text)),
  yaml: [
    ...words(`a yes No y on OFF ~ null 1 -1 +1 1.5 1. .5 010 0x1F 0o7 1_000 1e3 1:30 1.2.3 10.0.0.0/8 2020-01-02 .inf '1' \\"a\\\\tb\\"
      [a,1] {} [] *x *y a#b - . e1 = tRUE 0b1 0.10 -0`),
    ...[
      "a b",
      "a # b",
      "&y [1]",
      "{a: 1, a: 2}",
      "{<<: *x, b: 2}",
      "{k: 2, <<: *x}",
      "{1: a, no: b}",
      "!!str 1",
      "a: b",
    ],
    ...["|\\n  a\\n   b\\n", ">-\\n  a\\n  b\\n\\n  c", "\\n- a\\n- b: 1\\n  c:", "a\\n  b", "1\\n---\\nb", ""],
  ],
  strip: ["", "", "~"],
  blank: ["", "", " ", "  ", "\n", "\n  ", "\n    ", " \n\n  ", "\n\t"],
  type: words("string string number bool any"),
};

/** Forms that can give any sort, for which `‹same›` stands. */
export const GENERAL = forms(`(‹bool› ? ‹same› : ‹same›) ¦ (‹bool› ? ‹same› : ‹same›) ¦ (‹bool› ? ‹same› : ‹any›)
  (‹bool› ? null : ‹same›) ¦ try(‹same›, ‹same›) ¦ try(‹map›.a, ‹same›) ¦ try(‹list›[‹small›], ‹any›.b, ‹same›)
  coalesce(‹same›, ‹same›) ¦ coalesce(‹any›, ‹same›) ¦ lookup(‹map›, ‹key›, ‹same›) ¦ [‹same›, ‹any›][0] ¦ { a = ‹same› }.a
  one([‹same›]) ¦ element([‹same›, ‹same›], ‹small›) ¦ "\${‹same›}" ¦ jsondecode(jsonencode(‹same›))`);

export const FORMS: Record<string, string[]> = {
  string: [
    ...calls("upper lower title trimspace chomp strrev basename dirname urlencode md5 sha1 sha256 sha512", "‹string›"),
    ...calls("base64encode base64decode base64sha256 base64sha512", "‹string›"),
    ...calls("trim trimprefix trimsuffix", "‹string›, ‹string›"),
    ...forms(`tostring(‹any›) ¦ jsonencode(‹any›) ¦ join(‹string›, ‹list›) ¦ join("-", ‹list›, ‹list›) ¦ indent(‹small›, ‹string›)
      substr(‹string›, ‹small›, ‹small›) ¦ replace(‹string›, ‹string›, ‹string›) ¦ format("‹verb›", ‹any›)
      replace(‹string›, "/\${‹pattern›}/", ‹replacement›) ¦ format("‹verb›|‹verb›", ‹number›, ‹string›) ¦ format("‹verb›", ‹number›)
      cidrsubnet(‹cidr›, ‹small›, ‹number›) ¦ cidrhost(‹cidr›, ‹number›) ¦ cidrnetmask(‹cidr›) ¦ regex(‹pattern›, ‹string›)
      "a \${‹strip›‹any›‹strip›} b" ¦ "\${‹string›}\${‹number›}" ¦ "%{‹strip› if ‹bool› ‹strip›} \${‹any›} %{ else }b%{ endif }"
      "%{ for k, v in ‹collection› ‹strip›} \${k}=\${v}, %{‹strip› endfor }" ¦ "%{ if ‹bool› }\${‹number›}%{ endif }"`),
    "(<<-E\n  ‹blank›‹line›‹blank›‹line›‹blank›‹line›\n  E\n)",
    "(<<E\n‹blank›‹line›‹blank›‹line›\nE\n)",
  ],
  line: forms(`a ¦ \\n $ % $\${a} ¦ \${‹strip›‹small›‹strip›} ¦ %{‹strip› if ‹bool› ‹strip›}‹blank›b‹blank›%{‹strip› endif ‹strip›}
    %{ for v in [1, 2] ‹strip›}‹blank›\${v}‹blank›%{‹strip› endfor ‹strip›}`),
  number: [
    ...operators("+ - * / %", "number"),
    ...calls("abs ceil floor signum", "‹number›"),
    ...calls("min max pow", "‹number›, ‹number›"),
    ...forms(`-‹number› ¦ length(‹any›) ¦ length(‹collection›) ¦ length(‹string›) ¦ tonumber(‹string›) ¦ sum(‹list›) ¦ max(‹list›...)
      index(‹list›, ‹any›) ¦ parseint(‹string›, 16) ¦ parseint(‹string›, ‹number›)`),
  ],
  bool: [
    ...operators("&& || && ||", "bool"),
    ...operators("< <= > >=", "number"),
    ...["any", "list", "map", "string"].flatMap((sort) => operators("== !=", sort)),
    ...calls("startswith endswith strcontains", "‹string›, ‹string›"),
    ...forms(`!‹bool› ¦ ‹any› == null ¦ can(‹any›) ¦ can(‹any›) ¦ tobool(‹any›) ¦ contains(‹list›, ‹any›) ¦ contains(‹list›, ‹string›)
      alltrue([‹bool›, ‹bool›]) ¦ anytrue([‹bool›, ‹any›]) ¦ alltrue(‹list›)`),
  ],
  list: [
    ...calls("tolist toset toset distinct flatten compact sort reverse", "‹list›"),
    ...calls("concat concat coalescelist setunion setintersection setsubtract setproduct", "‹list›, ‹list›"),
    ...calls("keys values", "‹map›"),
    ...forms(`[‹any›] ¦ [‹any›, ‹any›] ¦ [‹string›, ‹string›] ¦ [‹map›, ‹map›] ¦ [‹list›, ‹list›] ¦ split(‹string›, ‹string›)
      slice(‹list›, ‹small›, ‹small›) ¦ chunklist(‹list›, ‹small›) ¦ range(‹small›) ¦ range(‹small›, ‹small›, ‹number›)
      formatlist("‹verb›-%v", ‹list›, ‹any›) ¦ regexall(‹pattern›, ‹string›) ¦ cidrsubnets(‹cidr›, ‹small›, ‹small›, ‹small›)
      (‹any›)[*] ¦ (‹list›)[*].a ¦ (‹list›).*.a[0] ¦ (‹list›)[*].b[*] ¦ (‹list›)[*][0] ¦ [for v in ‹collection› : v]
      [for k, v in ‹collection› : [k, ‹any›] if v != ‹any›] ¦ [for v in ‹collection› : ‹any› if ‹bool›]`),
  ],
  map: forms(`{ a = ‹any› } ¦ { b = ‹any›, a = ‹any› } ¦ { (‹string›) = ‹any›, a : ‹string› } ¦ { a = ‹list›, b = ‹list› }
    { a = ‹map›, b = ‹map› } ¦ tomap(‹map›) ¦ merge(‹map›, ‹map›) ¦ merge(‹map›, ‹any›) ¦ merge(‹list›...) ¦ transpose(‹map›)
    zipmap(‹list›, ‹list›) ¦ zipmap(["b", ‹string›], [‹any›, ‹any›]) ¦ { for k, v in ‹collection› : k => v if ‹bool› }
    { for v in ‹collection› : v => ‹any› } ¦ { for k, v in ‹collection› : ‹string› => k... }`),
  any: forms(`(‹map›).a ¦ (‹map›)[‹key›] ¦ (‹list›)[‹number›] ¦ (‹list›).0 ¦ (‹any›)[‹any›] ¦ one(‹list›) ¦ element(‹list›, ‹number›)
    lookup(‹map›, ‹key›) ¦ jsondecode(‹json›) ¦ yamldecode("x: &x {k: 1}\\nv: ‹yaml›\\n") ¦ yamldecode("‹yaml›") ¦ nonsensitive(sensitive(‹any›))`),
};

/** A type, and a value that is likely to fit it. `‹T›` and `‹V›` are another such pair, and `‹W›` a second value. */
export const DECLARATIONS: [sort: string, type: string, value: string][] = [
  ["list", "list(‹T›)", "[‹V›, ‹W›]"],
  ["list", "list(‹T›)", "[]"],
  ["list", "set(‹T›)", "[‹V›, ‹W›, ‹V›]"],
  ["list", "tuple([‹T›, string])", "[‹V›, 1]"],
  ["map", "map(‹T›)", "{ b = ‹V›, a = ‹W› }"],
  ["map", "map(‹T›)", "{}"],
  ["map", "object({ a = ‹T› })", "{ a = ‹V›, c = 1 }"],
  ["map", "object({ a = optional(‹T›), b = optional(number, 2) })", "{ a = ‹V› }"],
  ["map", "object({ a = optional(‹T›, ‹D›), b = optional(string) })", "{ a = ‹V› }"],
  ["map", "object({ a = optional(‹T›, ‹D›), b = optional(any) })", "{}"],
];
