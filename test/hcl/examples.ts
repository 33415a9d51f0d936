// Expressions and their values. console.test.ts puts each to real Terraform as well.
const table = (text) =>
  text
    .trim()
    .split(/\n+/)
    .map((line) => line.split(" → ").map((cell) => cell.trim().replaceAll("¶", "\n").replaceAll("\\$", "$")));

export const DECLARATIONS = `
variable "no_text" {
  type    = string
  default = null
}
variable "no_list" {
  type    = list(string)
  default = null
}
variable "rules" {
  type    = list(object({ port = number, cidrs = optional(set(string), ["b", "a"]), note = optional(string) }))
  default = [{ port = "80", extra = true }, { port = 443, cidrs = null, note = 1 }]
}
`;

export const EXAMPLES = table(String.raw`
1 + 2 * 3 - 8 / 4 - 1 → 4
-7 % 3 + "1.5" → 0.5
1 < 2 == true && !false || false → true
true && tobool(null) → unknown
0.1 → 0.1
0.1 + 0.2 → unknown
1 / 3 → unknown
9007199254740993 → unknown
9007199254740991 + 2 → unknown
0 * -1 → unknown
1 + null → error
1 == "1" → false
var.no_text == null → true
[] == tolist([]) → false
{ a = [1] } == { a = [1.0] } → true
"e\u0301" == "é" → true

true ? 1 : "a" → "1"
true ? 1 : var.no_text → "1"
true ? [1] : ["a", "b"] → ["1"]
(true ? [] : ["a"]) == [] → false
true ? ["b", "a", "b"] : toset(["c"]) → ["a", "b"]
true ? 1 : upper(var.no_text) → 1
true ? [] : 1 → error
null ? 1 : 2 → error

[for i, v in ["a", "b"] : "\${i}\${v}" if v != "a"] → ["1b"]
[for k, v in { b = 1, a = 2 } : k] → ["a", "b"]
[for k, v in toset([10, 9]) : k] → [9, 10]
{ for v in ["a", "b", "a"] : v => 1... } → { a = [1, 1], b = [1] }
{ for v in ["a", "a"] : v => 1 } → error
[for v in [1] : [for v in [v + 1] : v]] → [[2]]
[for v in var.no_list : v] → error
{ null = 1, ("a") = 2, 3 : 4 } → { "3" = 4, a = 2, null = 1 }

var.rules[*].port → [80, 443]
var.rules[*].cidrs → [["a", "b"], ["a", "b"]]
var.rules[*].note → [null, "1"]
[{ a = [1] }, { a = [2] }][*].a[0] → [1, 2]
[{ a = [1] }, { a = [2] }].*.a[0] → [1]
([{ a = [1] }, { a = [2] }][*].a)[0] → [1]
var.no_text[*] → []
var.no_list[*] → error
["a"]["0"] → "a"
toset(["a"])[0] → error

"\${[1]}" → [1]
"a \${~ 1 ~} b" → "a1b"
"$\${a} %%{b}" → "$\${a} %%{b}"
"a\${null}" → error
"%{ for k, v in { a = 1, b = 2 } }\${k}%{ if v > 1 }!%{ else },%{ endif }%{ endfor }" → "a,b!"
<<-E¶    a¶¶      \${1}¶  E → "a\n\n  1\n"
<<-E¶  %{ for v in [1, 2] ~}¶  \${v}¶  %{ endfor ~}¶  E → "  1\n  2\n"

try({}.a, [][0], 3) → 3
try(null, 1) → null
try({}.a) → error
[can(var.rules[1]), can(var.rules[2])] → [true, false]
false && var.no_list[0] → false
try(false && var.no_list[0], true) → unknown

[alltrue([]), alltrue([true, null]), anytrue(["true", false])] → [true, false, true]
coalesce("", null, 1, "a") → "1"
coalescelist([], [1]) → [1]
concat([1], ["a"]) → [1, "a"]
concat(tolist([1]), tolist(["a"])) → ["1", "a"]
[contains([1], 1), contains([1], "1"), index(["a", "b"], "b")] → [true, false, 1]
distinct(reverse(["a", 1, "1"])) → ["1", "a"]
[element(["a", "b"], 3), one([]), one(["a"])] → ["b", null, "a"]
flatten([[1, [2]], toset([3]), { a = [4] }]) → [1, 2, 3, { a = [4] }]
[keys({ b = 1, a = 2 }), values({ b = 1, a = 2 })] → [["a", "b"], [2, 1]]
[length("a\r\né"), length({ a = 1 })] → [3, 1]
length("👍🏽") → unknown
[lookup({ a = null }, "a", 1), lookup(tomap({ a = "x" }), "b", 1)] → [null, "1"]
merge([{ a = 1 }, null, { a = 2, b = 3 }]...) → { a = 2, b = 3 }
zipmap(["a", "b"], slice([1, 2, 3], 1, 3)) → { a = 2, b = 3 }
[tobool("true"), tonumber("01"), tostring(1e3), nonsensitive(sensitive(1))] → [true, 1, "1000", 1]
toset([{ a = 2 }, { a = 10 }]) → [{ a = 10 }, { a = 2 }]
sort(["😀", "\uff5e", "a", "B"]) → ["B", "a", "～", "😀"]
chunklist(range(3), 2) → [[0, 1], [2]]
[setunion([2], [1]), setintersection([1, 2], [2]), setsubtract([1, 2], [2])] → [[1, 2], [2], [1]]
setproduct(["b", "a"], [1]) → [["b", 1], ["a", 1]]
transpose({ a = ["x"], b = ["x", "y"] }) → { x = ["a", "b"], y = ["b"] }

[abs(-1), ceil(-0.5), floor(1.5), signum(-3), pow(2, 10), parseint("ff", 16)] → [1, 0, 1, -1, 1024, 255]
[max(1, "2"), min([3, 4]...), sum([1, 2.5])] → [2, 3, 3.5]
range(2000) → error

[basename("a/b/"), dirname("a/b/"), dirname("a/../b"), dirname("")] → ["b", "a/b", ".", "."]
[chomp("a\r\n"), trimspace(" a\u0085"), trim("?a!", "!?"), trimprefix("ab", "a"), trimsuffix("ab", "b")] → ["a", "a", "a", "b", "a"]
[startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b")] → [true, false, true]
[upper("é"), lower("A"), title("a b_c"), strrev("ab"), substr("hello", -3, 2)] → ["É", "a", "A B_c", "ba", "ll"]
upper("ß") → unknown
indent(2, join("\n", compact(split(",", "a,,b")))) → "a\n  b"
format("%03d|%-3s|%q|%v|%.2f|%[1]x|%%", 10, "a", "b", [1], 1.5) → "010|a  |\"b\"|[1]|1.50|a|%"
format("%s", "a", "b") → error
formatlist("%s-%s", ["a", "b"], 1) → ["a-1", "b-1"]
[replace("a.b", ".", "$&"), replace("ab", "/(?P<x>a)/", "$1-$\${x}-$1x")] → ["a$&b", "a-a-b"]
[regex("(a)(b)?", "a"), regex("(?P<x>[[:alpha:]])", "1a"), regexall("a*", "aab")] → [["a", null], { x = "a" }, ["aa", ""]]
regex("(a*)*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa") → error
regex("a(?=b)", "ab") → unknown

jsonencode({ b = "<", "10" = 1, "9" = null }) → "{\"10\":1,\"9\":null,\"b\":\"\\u003c\"}"
jsondecode("{\"a\": [1.50, null]}") → { a = [1.5, null] }
jsondecode("[1,]") → error
yamldecode("x: &x {a: no, b: 1}\nz: {<<: *x, b: '2', c: 1.2.3}\n").z → { a = false, b = "2", c = "1.2.3" }
yamldecode("a: 010") → unknown
[base64encode("é"), base64decode("w6k="), urlencode("a b*~/")] → ["w6k=", "é", "a+b%2A~%2F"]
[for h in [md5("a"), sha1("a"), sha256("a"), sha512("a"), base64sha256("a"), base64sha512("a")] : substr(h, 0, 4)] → ["0cc1", "86f7", "ca97", "1f40", "ypeB", "H0D8"]
[cidrsubnet("10.1.2.3/16", 8, 2), cidrhost("10.0.0.0/24", -2), cidrnetmask("10.0.0.0/12")] → ["10.1.2.0/24", "10.0.0.254", "255.240.0.0"]
cidrsubnets("10.0.0.0/16", 8, 4) → ["10.0.0.0/24", "10.0.16.0/20"]
timestamp() → unknown
`);
