// The package is CommonJS, and once bundled, a dynamic import of it has no named exports.
export { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
