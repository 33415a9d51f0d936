import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r}from"./chunk-6RGHAMM2.js";import"./chunk-E6RKIWKD.js";import"./chunk-SO6RGAVT.js";import"./chunk-QTFLI5Q3.js";export{o as safeProposals,r as withFixes};
