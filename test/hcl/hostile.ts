const chain = (count, first, next) =>
  `locals {\n  l0 = ${first}\n${Array.from({ length: count }, (_, i) => `  l${i + 1} = ${next.replaceAll("@", `local.l${i}`)}\n`).join("")}}`;
const big = (unit, doublings) => chain(doublings, JSON.stringify(unit), '"${@}${@}"');
const everywhere = (body) => `[for a in range(1000) : length([for b in range(1000) : ${body}])]`;

/** An expression that would take too much time, memory or stack, and the locals that it needs. */
export const HOSTILE = {
  "a string that doubles": ["local.l60", big("ab", 60)],
  "a list that doubles": ["length(local.l60)", chain(60, "[1]", "concat(@, @)")],
  "a tree that doubles": ["local.l60 == local.l60", chain(60, "1", "[@, @]")],
  "a type that doubles": [
    `[${Array.from({ length: 60 }, (_, i) => `local.l${i}`)}]`,
    chain(60, "1", "slice(tolist([[@, @]]), 0, 0)"),
  ],
  "a deep value": ["jsonencode(local.l110)", chain(110, "1", "[@]")],
  "a long chain of locals": ["local.l5000", chain(5000, "1", "@")],
  "a chain of deep locals": ["local.l50", chain(50, "1", `${"try(true ? ".repeat(90)}@${" : 1)".repeat(90)}`)],
  "a long sum": [Array(20_000).fill("1").join(" + ")],
  "many splats": [`[1]${"[*]".repeat(5000)}`],
  "loops in loops": [everywhere("length([for c in range(1000) : c])")],
  "errors in loops": [everywhere("try(upper(null), 1)")],
  "a loop in a template": [
    '"%{ for a in range(1000) }%{ for b in range(1000) }${local.l9}%{ endfor }%{ endfor }"',
    big("ab", 9),
  ],
  "a long key": [everywhere("length({ (local.l18) = 1 })"), big("日本", 18)],
  "a product": ["setproduct(range(1000), range(1000), range(1000))"],
  "a wide format": ['format("%999999999999s", "")'],
  "a wide indent": ['indent(999999999999, "\\n")'],
  "a replacement that squares": ['replace(local.l18, "a", local.l18)', big("a", 18)],
  "a search that squares": ['strcontains(local.l20, "${local.l18}b${local.l18}")', big("a", 20)],
  "many matches": ['regexall("a*b|a", local.l17)', big("a", 17)],
  "a large pattern": [`regex("${"(?:.{1000})?".repeat(50)}b", local.l16)`, big("a", 16)],
  "many patterns": [everywhere('can(regex("(\\\\pL{${a}}){1}${b}", ""))')],
  "deep JSON": ["jsondecode(local.l16)", big("[", 16)],
  "deep YAML": ['yamldecode("${local.l14}a")', big("- ", 14)],
  "YAML that doubles": [
    `yamldecode("a0: &a0 [1]\\n${Array.from({ length: 60 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]\\n`).join("")}")`,
  ],
  "a template that renders itself": [
    "templatestring(local.l0, { t = local.l0 })",
    chain(0, '"$${templatestring(t, { t = t })}"'),
  ],
};
