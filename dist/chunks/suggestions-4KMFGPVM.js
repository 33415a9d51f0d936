import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r}from"./chunk-HY3ZJJDY.js";import"./chunk-QEAVLHXL.js";import"./chunk-SE4Y3PPL.js";import"./chunk-QTFLI5Q3.js";export{o as safeProposals,r as withFixes};
