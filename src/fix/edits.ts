export { applyEdits } from "../hcl/edits.js";
