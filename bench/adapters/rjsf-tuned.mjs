import base from "./rjsf.mjs";

export default { ...base, url: "rjsf.html?tuned" };
