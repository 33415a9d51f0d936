import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as o,b as r,c as m}from"./chunk-7BJAMP7T.js";import"./chunk-SE4Y3PPL.js";import"./chunk-QTFLI5Q3.js";export{o as DAY_MS,m as RegistryClient,r as providerName};
