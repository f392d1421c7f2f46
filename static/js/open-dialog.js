/** @param {import("./workbench.js").Workbench} _bench */
export function bindOpenDialog(_bench) {}
