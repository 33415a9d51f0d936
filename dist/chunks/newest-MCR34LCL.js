import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-FTF7KT2A.js";import"./chunk-YBDH7ZIF.js";import"./chunk-RVW2UEL6.js";import"./chunk-SO6RGAVT.js";import"./chunk-QTFLI5Q3.js";export{m as lastOldEnough,o as newestRelease,r as providerDate};
