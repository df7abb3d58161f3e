// All that a view can ask for. Views are handed these, and never send or store anything themselves.

export { cheer, markCount, markWarning } from "./effects.js";
export * from "./entering.js";
export { detach, followAddress, go, invite, leave, showRoom, watch } from "./navigation.js";
export * from "./racing.js";
export * from "./sharing.js";
