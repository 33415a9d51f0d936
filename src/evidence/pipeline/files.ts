// The names of the files that a pipeline is made of.

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
export const GITLAB = ".gitlab-ci.yml";
export const ACTION_FILES = ["action.yml", "action.yaml"];
/** In the order in which make looks for them. */
export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

export const isWorkflow = (path: string): boolean => WORKFLOW.test(path);
export const isAtlantis = (path: string): boolean => /^atlantis\.ya?ml$/.test(path);

/** Whether a service runs this file of its own accord. */
export function isEntry(path: string): boolean {
  return path === GITLAB || isWorkflow(path) || isAtlantis(path);
}

/** Whether it is a local action or a makefile. */
export function isCallable(name: string): boolean {
  return /^action\.ya?ml$|makefile|\.(?:mk|make)$/i.test(name);
}
