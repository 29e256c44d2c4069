// The types of what module/reports.cpp writes as JSON.

/**
 * @typedef {{voice: import("./voice.js").Voice, sound: string, bus: string, state: import("./status.js").VoiceState, begun: boolean,
 *   isVirtual: boolean, music: boolean, loop: boolean, priority: number, position: number, duration: number,
 *   volume: number, fade: number, distanceGain: number, distance: number | null, pan: number, pitch: number,
 *   gainDb: number, start: number | null, listener: number | null, azimuth: number | null,
 *   elevation: number | null, spread: number, coneGain: number, doppler: number,
 *   sends: import("./schema.js").Send[], drivenVolume: number, drivenPitch: number, beat: number | null,
 *   beatsPerBar: number, layers: {name: string, volume: number, driven: number}[]}} VoiceInfo
 */

/**
 * @typedef {object} Driven What links and snapshots are doing to one target.
 * @property {import("./schema.js").MixTarget} target
 * @property {boolean} multiplies True for a volume or a pitch.
 * @property {number | null} set The target's own value, if it has one.
 * @property {number | null} heard With the causes.
 * @property {{name: string, snapshot: boolean, input: number, value: number}[]} causes In the order that they act.
 */

export {};
