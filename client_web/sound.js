// Sounds, made on the spot.

import { preferences } from "./storage.js";

/** Each note is its pitch in Hz, then its start and its length in seconds. */
const TUNES = {
  move: [[520, 0, 0.035]],
  count: [[440, 0, 0.18]],
  go: [[880, 0, 0.4]],
  finish: [523, 659, 784, 1047].map((pitch, index) => [pitch, index * 0.1, 0.15 + index * 0.15]),
};

/** @type {AudioContext | undefined} */
let audio;

// Browsers let a page sound only once it has been touched.
for (const event of ["pointerup", "keydown"]) {
  addEventListener(event, () => {
    if (preferences.muted || !window.AudioContext) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

/** @param {keyof typeof TUNES} tune */
export function play(tune) {
  if (preferences.muted || audio?.state !== "running") return;
  for (const [frequency, delay, length] of TUNES[tune]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + length);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + length);
  }
}
