import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var e={roots:[],exclude:[],engine:"auto",lockFiles:"required",constraints:"major",modules:"bounded",platforms:[],minReleaseAgeDays:3,failOn:"error",rules:{},ignore:[],knownBadReleases:[],bundledKnownBadReleases:!0};export{e as a};
