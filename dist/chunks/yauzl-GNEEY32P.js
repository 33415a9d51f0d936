import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-7K4CU66A.js";import"./chunk-QTFLI5Q3.js";export default a();
