// The ways in which a module's new version rejects a call that is written for the old one.
import { closest, distance } from "fastest-levenshtein";
import { NO_SCOPE, textIn, valueOf } from "../../hcl/evaluator/evaluate.js";
import { type Expression, expressionOf } from "../../hcl/expression.js";
import { attributeNames, namesIn } from "../../hcl/references.js";
import type { Position } from "../../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../../hcl/syntax.js";
import { asBoolean, type Value } from "../../hcl/value.js";
import { hasOpaqueInputs } from "../../terraform/components.js";
import { formatConstraint, parseConstraint } from "../../terraform/constraint.js";
import { coreTerms } from "../../terraform/core.js";
import { instancesOf } from "../../terraform/instance.js";
import { addressOf, declared } from "../../terraform/module.js";
import { callOf, usesBelow } from "../../terraform/module-use.js";
import { admits, lowest } from "../../terraform/range.js";
import { choicePosition } from "../../terraform/remote-call.js";
import { asDeclared, inputsOf, type ModuleScope } from "../../terraform/scope.js";
import { mentionsOf } from "../uses.js";
import { managedBelow } from "./losses.js";
import type { CallFault, CallSide } from "./types.js";

/** `before` is undefined where the old version could not be read. */
export function callFaults(before: CallSide | undefined, after: CallSide): CallFault[] {
  return [
    ...inputFaults(before, after),
    ...outputFaults(before, after),
    ...aliasFaults(before, after),
    ...coreFaults(before, after),
    ...preconditionFaults(before, after),
  ];
}

function* inputFaults(before: CallSide | undefined, after: CallSide): Generator<CallFault> {
  const { root, call, use } = after;
  const block = callOf(use);
  const [olds, news] = [before && declared(before.use.module, "variable"), declared(use.module, "variable")];
  const added = [...news.keys()].filter((name) => !olds?.has(name));
  const placeOf = (name: string): Position =>
    block ? (attributeOf(block, name) ?? block) : (root.unit?.inputAt(name) ?? call.sourceAt);
  const instances = instancesOf(root).of(use);
  const givenTo = (declaration: Block): Value | undefined => instances[0]?.scope.given(declaration);

  // Terragrunt passes inputs through the environment, where one that is not declared does no harm and no good.
  const passed = block
    ? (hasOpaqueInputs(block) ? [] : inputsOf(block)).map(({ name }) => name)
    : [...(olds?.keys() ?? [])].filter((name) => root.unit?.inputAt(name));
  for (const name of passed.filter((each) => !news.has(each))) {
    const about = { at: placeOf(name), name, successor: successorAmong(name, added) };
    yield { ...about, kind: block ? "input" : "ignored-input", isOverridden: block?.isOverridden };
  }

  for (const [name, declaration] of news) {
    const old = olds?.get(name);
    const about = { at: placeOf(name), name, inside: declaration };
    if (!givenTo(declaration)) {
      // A unit that did without a required input before takes it from the environment.
      const wasNeeded = !block && (!olds || (old && !attributeOf(old, "default")));
      if (!attributeOf(declaration, "default") && !wasNeeded) yield { ...about, kind: "required" };
      continue;
    }
    const fault = rejection(after, declaration);
    // The root runs today, so a value that both versions reject is a placeholder, which the pipeline replaces.
    if (fault && fault.kind !== (before && old && rejection(before, old)?.kind)) yield { ...about, ...fault };
  }
}

function rejection({ root, use }: CallSide, declaration: Block): ValueFault {
  const existing = instancesOf(root)
    .of(use)
    .filter(({ exists }) => exists === "yes");
  const scopes = new Set(existing.map(({ scope }) => scope));
  if (scopes.size) return Array.from(scopes, (scope) => valueFault(scope, declaration)).find(Boolean);
  // Without an instance, only what is written out can be rejected.
  const block = callOf(use);
  const literal = block && attributeOf(block, declaration.labels[0] ?? "");
  return literal && typeFault(valueOf(literal, NO_SCOPE), declaration);
}

type ValueFault = { kind: "required"; isNull: true } | { kind: "type" | "validation"; reason: string } | undefined;

function typeFault(value: Value, declaration: Block): ValueFault {
  const result = asDeclared(value, declaration);
  if (result.is !== "mismatch") return undefined;
  return { kind: "type", reason: result.path.length ? `${result.reason} at ${result.path.join(".")}` : result.reason };
}

function valueFault(scope: ModuleScope, declaration: Block): ValueFault {
  const value = scope.given(declaration);
  const nullable = attributeOf(declaration, "nullable");
  if (
    value?.is === "null" &&
    nullable &&
    asBoolean(valueOf(nullable)) === false &&
    !attributeOf(declaration, "default")
  )
    return { kind: "required", isNull: true };
  const failed = blocksOf(declaration, "validation").find((validation) => {
    const condition = attributeOf(validation, "condition");
    return condition && asBoolean(valueOf(condition, scope)) === false;
  });
  const reason = failed && (textIn(attributeOf(failed, "error_message"), scope) ?? "");
  return (
    (value && typeFault(value, declaration)) ?? (reason === undefined ? undefined : { kind: "validation", reason })
  );
}

/** The new input that a removed one was most likely renamed to. */
function successorAmong(name: string, added: string[]): string | undefined {
  const near = added.length ? closest(name, added) : undefined;
  if (near && distance(name, near) <= 2) return near;
  const related = added.filter((other) => name.endsWith(`_${other}`) || other.endsWith(`_${name}`));
  return related.sort((a, b) => distance(name, a) - distance(name, b))[0];
}

function* outputFaults(before: CallSide | undefined, { use }: CallSide): Generator<CallFault> {
  const name = use.caller?.call.labels[0];
  if (!before || !use.caller || name === undefined) return;
  const [olds, news] = [declared(before.use.module, "output"), declared(use.module, "output")];
  const { module } = use.caller.use;
  const mentions = ["module", "component", "stack"].flatMap((kind) => mentionsOf(module, `${kind}.${name}`));
  for (const { at, steps, guarded } of mentions) {
    const [output = ""] = attributeNames(steps.slice(0, 1));
    if (!guarded && olds.has(output) && !news.has(output)) yield { kind: "output", at, name: output };
  }
}

/** A module that names `configuration_aliases` must be passed each of them. */
function* aliasFaults(before: CallSide | undefined, after: CallSide): Generator<CallFault> {
  const block = callOf(after.use);
  if (!block) return;
  const providers = attributeOf(block, "providers");
  const passed = providers && expressionOf(providers);
  const keys = passed?.kind === "object" ? passed.entries.map(({ key }) => namesIn(key).join(".")) : [];
  const known = [...keys, ...(before ? aliasesOf(before) : [])];
  for (const name of aliasesOf(after)) if (!known.includes(name)) yield { kind: "alias", at: providers ?? block, name };
}

function aliasesOf({ use }: CallSide): string[] {
  const listed = (requirement: Expression): Expression[] => {
    const entries = requirement.kind === "object" ? requirement.entries : [];
    const list = entries.find(({ key }) => key.kind === "literal" && key.value === "configuration_aliases")?.value;
    return list?.kind === "tuple" ? list.items : [];
  };
  return [...use.module.requirements.values()]
    .flatMap(({ attribute }) => listed(expressionOf(attribute)).map((item) => namesIn(item).join(".")))
    .filter((name) => name.includes("."));
}

/** What fails on the old version too is no doing of the upgrade's. */
function preconditionFaults(before: CallSide | undefined, after: CallSide): CallFault[] {
  const faults = failedPreconditions(after);
  const olds = before && faults.length ? failedPreconditions(before) : [];
  return faults.filter(({ name }) => !olds.some((old) => old.name === name));
}

function failedPreconditions({ root, call, use: top }: CallSide): CallFault[] {
  return managedBelow(top).flatMap(([use, block]): CallFault[] => {
    const checks = blocksOf(block, "lifecycle").flatMap((lifecycle) => blocksOf(lifecycle, "precondition"));
    for (const { exists, scope } of checks.length ? instancesOf(root).ofBlock(use, block) : []) {
      const failed = checks.find((check) => {
        const condition = attributeOf(check, "condition");
        return exists === "yes" && condition && asBoolean(valueOf(condition, scope)) === false;
      });
      if (!failed) continue;
      const reason = textIn(attributeOf(failed, "error_message"), scope) ?? "";
      const name = use.prefix.slice(top.prefix.length) + addressOf(block);
      return [{ kind: "precondition", at: callOf(top) ?? call.sourceAt, name, inside: failed, reason }];
    }
    return [];
  });
}

function coreFaults(before: CallSide | undefined, after: CallSide): CallFault[] {
  const fault = coreFault(after);
  return fault && !(before && coreFault({ ...before, root: after.root })) ? [fault] : [];
}

function coreFault({ root, call, use }: CallSide): CallFault | undefined {
  const own = [
    ...root.modules.filter(({ remote }) => !remote).flatMap(({ module }) => coreTerms(module)),
    ...(root.unit?.coreTerms ?? []),
  ];
  const selected = root.selectedCore?.engine === root.engine ? root.selectedCore.version : undefined;
  for (const written of usesBelow(use).flatMap(({ module }) => module.coreConstraints)) {
    const terms = parseConstraint(written.text ?? "", "module") ?? [];
    const excludesSelected = selected && admits(own, selected) && !admits(terms, selected);
    if (!excludesSelected && (!lowest(own) || lowest([...own, ...terms]))) continue;
    const allowed = excludesSelected ? selected.text : formatConstraint(own);
    return {
      kind: "core",
      at: choicePosition(call),
      name: "required_version",
      inside: written,
      needs: written.text ?? "",
      allowed,
    };
  }
  return undefined;
}
