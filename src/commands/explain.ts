import { closest } from "fastest-levenshtein";
import { UserError } from "../common/errors.js";
import { renderExplanation, renderRuleList } from "../report/explanation.js";
import { catalog, isRuleId } from "../rules/catalog.js";
import type { Command } from "./command.js";
import { parseFlags } from "./flags.js";

export const explain: Command = (args) => {
  const [id] = parseFlags(args, {}, 1).positionals;
  if (id !== undefined && !isRuleId(id)) {
    throw new UserError(`There is no rule "${id}". Did you mean "${closest(id, Object.keys(catalog))}"?`);
  }
  return Promise.resolve({ output: id === undefined ? renderRuleList() : renderExplanation(id), status: 0 });
};
