import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as r,b as i}from"./chunk-QTFLI5Q3.js";var o=i((p,e)=>{e.exports=r("node:stream")});export{o as a};
