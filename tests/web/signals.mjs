// Sound files and levels for the tests.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../", import.meta.url));

/** Runs the native command. @param {string} folder @param {string[]} words */
export function native(folder, ...words) {
  execFileSync(process.env.MIXTIDE_NATIVE ?? `${root}tools/run.sh`, words, {
    cwd: folder,
    stdio: "pipe",
  });
}

/** The interleaved samples of a float WAV. @param {string} file */
export function readWav(file) {
  const bytes = readFileSync(file);
  const at = bytes.indexOf("data");
  return new Float32Array(
    Uint8Array.from(bytes.subarray(at + 8, at + 8 + bytes.readUInt32LE(at + 4))).buffer,
  );
}

/** The body of a list that names cue point 1. @param {string} name */
function label(name) {
  const words = Math.ceil((Buffer.byteLength(name) + 1) / 4);
  const body = new Uint32Array(4 + words);
  body.set([0, 0, 4 + 4 * words, 1]);
  const bytes = Buffer.from(body.buffer);
  bytes.write("adtllabl");
  bytes.write(name, 16);
  return body;
}

/**
 * A mono 16-bit WAV at 48 kHz.
 * @param {number} frames @param {(frame: number) => number} sample
 * @param {[number, number]} [loop] Its first and last frame.
 * @param {{name: string, frame: number}} [cue]
 */
export function wav(frames, sample, loop, cue) {
  /** @type {(name: string, body: Int16Array | Uint32Array) => Buffer} */
  const chunk = (name, body) =>
    Buffer.concat([
      Buffer.from(name),
      Buffer.from(Uint32Array.of(body.byteLength).buffer),
      Buffer.from(body.buffer),
    ]);
  const body = Buffer.concat([
    Buffer.from("WAVE"),
    chunk("fmt ", Uint32Array.of(0x10001, 48000, 96000, 0x100002)),
    chunk(
      "data",
      new Int16Array(frames).map((_, frame) => Math.round(32768 * sample(frame))),
    ),
    ...(loop ? [chunk("smpl", Uint32Array.of(0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, ...loop, 0, 0))] : []),
    ...(cue
      ? [
          chunk("cue ", Uint32Array.of(1, 1, cue.frame, 0x61746164, 0, 0, cue.frame)),
          chunk("LIST", label(cue.name)),
        ]
      : []),
  ]);
  return Buffer.concat([Buffer.from("RIFF"), Buffer.from(Uint32Array.of(body.length).buffer), body]);
}

/** @param {number[]} heard @param {number[]} wanted */
export function assertNear(heard, wanted, within = 1e-5) {
  assert.ok(
    wanted.every((value, i) => Math.abs(heard[i] - value) < within),
    `${heard} is not ${wanted}`,
  );
}

/** @param {Float32Array} samples */
export const rmsDb = (samples) =>
  10 * Math.log10(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);

/** The largest difference, in dBFS. NaN if `heard` is too short. @param {Float32Array} wanted @param {Float32Array} heard */
export const differenceDb = (wanted, heard) =>
  20 * Math.log10(wanted.reduce((most, x, i) => Math.max(most, Math.abs(x - heard[i])), 0));
