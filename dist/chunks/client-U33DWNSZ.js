import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-RVW2UEL6.js";import"./chunk-SO6RGAVT.js";import"./chunk-QTFLI5Q3.js";export{o as DAY_MS,m as RegistryClient,r as providerName};
