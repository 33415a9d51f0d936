import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-XUKCD3ZV.js";import"./chunk-V5I2LLZP.js";import"./chunk-7BJAMP7T.js";import"./chunk-SE4Y3PPL.js";import"./chunk-QTFLI5Q3.js";export{m as lastOldEnough,o as newestRelease,r as providerDate};
