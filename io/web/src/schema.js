// Written by tests/web/write_schema.cpp, from the engine's parameter tables. Do not edit it.

/** @typedef {readonly number[] | {x?: number, y?: number, z?: number}} Position */

/**
 * @typedef {object} Cone
 * @property {number} [inner] 0 to 360.
 * @property {number} [outer] 0 to 360.
 * @property {number} [outerGain] Amplitude. 0 to 1.
 */

/**
 * @typedef {object} Space
 * @property {"offset" | "direction"} [panning]
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {number} [radius] 0 or more.
 * @property {number} [speedOfSound] 1e-06 or more.
 * @property {number} [doppler] 0 or more.
 * @property {boolean} [leftHanded]
 */

/**
 * @typedef {object} Settings
 * @property {number} [rate] Hz. 8000 to 384000.
 * @property {number} [quantum] 32 to 1024.
 * @property {number} [voices] 1 to 65536.
 * @property {number} [audibleVoices] 1 to 65536.
 * @property {"oldest" | "quietest" | "none"} [steal]
 * @property {number} [stealAfter] Seconds. 0 or more.
 * @property {"sinc" | "cubic" | "linear"} [resampler]
 * @property {boolean} [limiter]
 * @property {number} [seed]
 * @property {"stereo" | "headphones" | "quad" | "5.1" | "7.1" | "automatic"} [speakers]
 * @property {number} [cacheBytes]
 * @property {string} [hrtf]
 * @property {Space} [space]
 */

/**
 * @typedef {object} PlayKeys
 * @property {string} [bus]
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {number} [pan] -1 to 1.
 * @property {number} [pitch] 0.015625 to 8.
 * @property {number} [gainDb] dB. -60 to 24.
 * @property {boolean} [loop]
 * @property {number} [lowpass] Hz. 10 or more.
 * @property {number} [highpass] Hz. 10 or more.
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {Position} [velocity]
 * @property {number} [doppler] 0 or more.
 * @property {Position} [direction]
 * @property {Cone} [cone] 0 to 360.
 * @property {number} [spread] 0 to 1.
 * @property {number} [radius] 0 or more.
 * @property {boolean} [relative]
 * @property {number} [listener] 0 to 3.
 * @property {Position} [position]
 * @property {number} [priority]
 * @property {number} [bpm] 1 to 10000.
 * @property {number} [beatsPerBar] 1 to 1000.
 * @property {number} [firstBeat] Seconds. 0 or more.
 * @property {"linear" | "equalPower"} [curve]
 * @property {number} [loopStart] Seconds. 0 or more.
 * @property {number} [loopEnd] Seconds. 0 or more.
 * @property {number} [offset] Seconds. 0 or more.
 * @property {number} [fadeIn] Seconds. 0 or more.
 * @property {boolean} [stream]
 * @property {boolean} [compressed]
 * @property {Send[]} [sends]
 * @property {Record<string, number | number[]>} [markers]
 * @property {Record<string, number>} [layers]
 * @property {Record<string, number>} [parameters]
 */

/**
 * @typedef {object} SoundLayer
 * @property {string} file
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {boolean} [loop]
 */

/**
 * @typedef {object} SoundDefinition
 * @property {Record<string, string | SoundLayer>} [layers]
 * @property {string | string[]} [files]
 * @property {string} [intro]
 * @property {"random" | "shuffle" | "sequence"} [order]
 * @property {boolean} [playlist]
 * @property {number} [maxInstances] 0 or more.
 * @property {number} [cooldown]
 * @property {string} [bus]
 * @property {number | [number, number]} [volume] Amplitude. 0 to 1.
 * @property {number} [pan] -1 to 1.
 * @property {number | [number, number]} [pitch] 0.015625 to 8.
 * @property {number} [gainDb] dB. -60 to 24.
 * @property {boolean} [loop]
 * @property {number} [lowpass] Hz. 10 or more.
 * @property {number} [highpass] Hz. 10 or more.
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {Position} [velocity]
 * @property {number} [doppler] 0 or more.
 * @property {Position} [direction]
 * @property {Cone} [cone] 0 to 360.
 * @property {number} [spread] 0 to 1.
 * @property {number} [radius] 0 or more.
 * @property {boolean} [relative]
 * @property {number} [listener] 0 to 3.
 * @property {Position} [position]
 * @property {number} [priority]
 * @property {number} [bpm] 1 to 10000.
 * @property {number} [beatsPerBar] 1 to 1000.
 * @property {number} [firstBeat] Seconds. 0 or more.
 * @property {"linear" | "equalPower"} [curve]
 * @property {number} [loopStart] Seconds. 0 or more.
 * @property {number} [loopEnd] Seconds. 0 or more.
 * @property {number} [offset] Seconds. 0 or more.
 * @property {number} [fadeIn] Seconds. 0 or more.
 * @property {boolean} [stream]
 * @property {boolean} [compressed]
 * @property {Send[]} [sends]
 * @property {Record<string, number | number[]>} [markers]
 */

/**
 * @typedef {object} Parameter
 * @property {number} [value]
 * @property {number} [glide]
 */

/**
 * @typedef {object} MixTarget
 * @property {string} [bus]
 * @property {number | string} [effect]
 * @property {string} [send]
 * @property {string} [sound]
 * @property {string} [layer]
 * @property {string} key
 */

/**
 * @typedef {object} ParameterLink
 * @property {string} parameter
 * @property {string} [bus]
 * @property {number | string} [effect]
 * @property {string} [send]
 * @property {string} [sound]
 * @property {string} [layer]
 * @property {string} key
 * @property {(readonly number[])[]} points
 */

/**
 * @typedef {object} SnapshotValue
 * @property {string} [bus]
 * @property {number | string} [effect]
 * @property {string} [send]
 * @property {string} [sound]
 * @property {string} [layer]
 * @property {string} key
 * @property {number} value
 */

/**
 * @typedef {object} DuckRule
 * @property {string} trigger
 * @property {number} [amount] Amplitude. 0 to 1.
 * @property {number} [attack] Seconds. 0.0015 to 60.
 * @property {number} [release] Seconds. 0.0015 to 60.
 * @property {number} [threshold] Amplitude. 0 or more.
 * @property {number} [hold] Seconds. 0 to 3600.
 */

/**
 * @typedef {object} Send
 * @property {string} to
 * @property {number} [gain] Amplitude. 0 to 16.
 */

/**
 * @typedef {object} BusSettings
 * @property {string} name
 * @property {string} [parent]
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {boolean} [muted]
 * @property {Effect[]} [effects]
 * @property {DuckRule | DuckRule[] | null} [duck]
 * @property {Send[]} [sends]
 * @property {number} [pitch] 0.015625 to 8.
 * @property {boolean} [remove]
 */

/**
 * @typedef {object} Mix
 * @property {BusSettings[]} [buses]
 * @property {Record<string, SoundDefinition>} [sounds]
 * @property {Record<string, Parameter>} [parameters]
 * @property {ParameterLink[]} [links]
 * @property {Record<string, SnapshotValue[]>} [snapshots]
 */

/**
 * @typedef {object} FilterEffect
 * @property {"filter"} type
 * @property {string} [id]
 * @property {"lowpass" | "highpass" | "bandpass" | "notch" | "allpass" | "peaking" | "lowshelf" | "highshelf"} [filter]
 * @property {number} [frequency] Hz. 10 or more.
 * @property {number} [q] -40 to 1000.
 * @property {number} [gainDb] dB. -60 to 60.
 */

/**
 * @typedef {object} ReverbEffect
 * @property {"reverb"} type
 * @property {string} [id]
 * @property {number} [seconds] Seconds. 0.05 to 60.
 * @property {number} [wet] 0 to 1.
 * @property {number} [damping] 0 to 1.
 * @property {number} [preDelay] Seconds. 0 to 1.
 * @property {number} [decay] 0.1 to 20.
 */

/**
 * @typedef {object} CompressorEffect
 * @property {"compressor"} type
 * @property {string} [id]
 * @property {number} [thresholdDb] dB. -100 to 0.
 * @property {number} [ratio] 1 to 1000.
 * @property {number} [kneeDb] dB. 0 to 60.
 * @property {number} [attack] Seconds. 0 to 10.
 * @property {number} [release] Seconds. 0.001 to 10.
 * @property {number} [makeupDb] dB. -60 to 60.
 */

/**
 * @typedef {object} GainEffect
 * @property {"gain"} type
 * @property {string} [id]
 * @property {number} [gainDb] dB. -144 to 24.
 */

/**
 * @typedef {object} DelayEffect
 * @property {"delay"} type
 * @property {string} [id]
 * @property {number} [time] Seconds. 0.001 to 10.
 * @property {number} [feedback] 0 to 0.99.
 * @property {number} [wet] 0 to 1.
 */

/**
 * @typedef {object} ConvolutionEffect
 * @property {"convolution"} type
 * @property {string} file
 * @property {string} [id]
 * @property {number} [wet] 0 to 1.
 * @property {boolean} [normalize] 0 to 1.
 */

/**
 * @typedef {(
 *   | FilterEffect
 *   | ReverbEffect
 *   | CompressorEffect
 *   | GainEffect
 *   | DelayEffect
 *   | ConvolutionEffect
 * )} Effect
 */

/**
 * @typedef {object} PlayAction
 * @property {"play"} do
 * @property {SoundDefinition} [parts]
 * @property {string} sound
 * @property {string} [as]
 * @property {string} [id]
 * @property {string} [bus]
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {number} [pan] -1 to 1.
 * @property {number} [pitch] 0.015625 to 8.
 * @property {number} [gainDb] dB. -60 to 24.
 * @property {boolean} [loop]
 * @property {number} [lowpass] Hz. 10 or more.
 * @property {number} [highpass] Hz. 10 or more.
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {Position} [velocity]
 * @property {number} [doppler] 0 or more.
 * @property {Position} [direction]
 * @property {Cone} [cone] 0 to 360.
 * @property {number} [spread] 0 to 1.
 * @property {number} [radius] 0 or more.
 * @property {boolean} [relative]
 * @property {number} [listener] 0 to 3.
 * @property {Position} [position]
 * @property {number} [priority]
 * @property {number} [bpm] 1 to 10000.
 * @property {number} [beatsPerBar] 1 to 1000.
 * @property {number} [firstBeat] Seconds. 0 or more.
 * @property {"linear" | "equalPower"} [curve]
 * @property {number} [loopStart] Seconds. 0 or more.
 * @property {number} [loopEnd] Seconds. 0 or more.
 * @property {number} [offset] Seconds. 0 or more.
 * @property {number} [fadeIn] Seconds. 0 or more.
 * @property {boolean} [stream]
 * @property {boolean} [compressed]
 * @property {Send[]} [sends]
 * @property {Record<string, number | number[]>} [markers]
 * @property {Record<string, number>} [layers]
 * @property {Record<string, number>} [parameters]
 * @property {number} [first]
 * @property {number} [seed]
 * @property {number[]} [loaded]
 * @property {number} [lead] 0 to 1000000.
 * @property {number} [start]
 * @property {number} [late]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} MusicAction
 * @property {"music"} do
 * @property {SoundDefinition} [parts]
 * @property {string} sound
 * @property {string} [as]
 * @property {string} [id]
 * @property {string} [bus]
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {number} [pan] -1 to 1.
 * @property {number} [pitch] 0.015625 to 8.
 * @property {number} [gainDb] dB. -60 to 24.
 * @property {boolean} [loop]
 * @property {number} [lowpass] Hz. 10 or more.
 * @property {number} [highpass] Hz. 10 or more.
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {Position} [velocity]
 * @property {number} [doppler] 0 or more.
 * @property {Position} [direction]
 * @property {Cone} [cone] 0 to 360.
 * @property {number} [spread] 0 to 1.
 * @property {number} [radius] 0 or more.
 * @property {boolean} [relative]
 * @property {number} [listener] 0 to 3.
 * @property {Position} [position]
 * @property {number} [priority]
 * @property {number} [bpm] 1 to 10000.
 * @property {number} [beatsPerBar] 1 to 1000.
 * @property {number} [firstBeat] Seconds. 0 or more.
 * @property {"linear" | "equalPower"} [curve]
 * @property {number} [loopStart] Seconds. 0 or more.
 * @property {number} [loopEnd] Seconds. 0 or more.
 * @property {number} [offset] Seconds. 0 or more.
 * @property {number} [fadeIn] Seconds. 0 or more.
 * @property {boolean} [stream]
 * @property {boolean} [compressed]
 * @property {Send[]} [sends]
 * @property {Record<string, number | number[]>} [markers]
 * @property {Record<string, number>} [layers]
 * @property {Record<string, number>} [parameters]
 * @property {number} [crossFade]
 * @property {boolean | "beat"} [follow]
 * @property {number} [first]
 * @property {number} [seed]
 * @property {number[]} [loaded]
 * @property {number} [lead] 0 to 1000000.
 * @property {number} [start]
 * @property {number} [late]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} SetAction
 * @property {"set"} do
 * @property {string} [id]
 * @property {string} [sound]
 * @property {string} [bus]
 * @property {number} [volume] Amplitude. 0 to 1.
 * @property {number} [pan] -1 to 1.
 * @property {number} [pitch] 0.015625 to 8.
 * @property {number} [gainDb] dB. -60 to 24.
 * @property {boolean} [loop]
 * @property {number | null} [lowpass] Hz. 10 or more.
 * @property {number | null} [highpass] Hz. 10 or more.
 * @property {number} [minDistance] 0 or more.
 * @property {number} [maxDistance] 0 or more.
 * @property {"linear" | "inverse" | "exponential"} [attenuation]
 * @property {number} [rolloff] 0 or more.
 * @property {Position} [velocity]
 * @property {number} [doppler] 0 or more.
 * @property {Position | null} [direction]
 * @property {Cone | null} [cone] 0 to 360.
 * @property {number} [spread] 0 to 1.
 * @property {number} [radius] 0 or more.
 * @property {boolean} [relative]
 * @property {number | null} [listener] 0 to 3.
 * @property {Position | null} [position]
 * @property {number} [priority]
 * @property {Send[]} [sends]
 * @property {Record<string, number>} [layers]
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} FadeAction
 * @property {"fade"} do
 * @property {string} id
 * @property {number} to
 * @property {number} [over]
 * @property {"linear" | "equalPower"} [curve]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} SeekAction
 * @property {"seek"} do
 * @property {string} id
 * @property {number} to
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} StopAction
 * @property {"stop"} do
 * @property {string} [id]
 * @property {string} [sound]
 * @property {string} [bus]
 * @property {number} [over]
 * @property {number} [start]
 * @property {boolean} [join]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} PauseAction
 * @property {"pause"} do
 * @property {string} [id]
 * @property {string} [sound]
 * @property {string} [bus]
 * @property {number} [over]
 * @property {boolean} [alone]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} ResumeAction
 * @property {"resume"} do
 * @property {string} [id]
 * @property {string} [sound]
 * @property {string} [bus]
 * @property {number} [over]
 * @property {boolean} [alone]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} StopMusicAction
 * @property {"stopMusic"} do
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} BusAction
 * @property {"bus"} do
 * @property {BusSettings[]} buses
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} ListenerAction
 * @property {"listener"} do
 * @property {Position} [position]
 * @property {number} [angle]
 * @property {Position | null} [forward]
 * @property {Position} [up]
 * @property {Position} [velocity]
 * @property {Position | null} [focus]
 * @property {number} [index] 0 to 3.
 * @property {boolean} [enabled]
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} PreloadAction
 * @property {"preload"} do
 * @property {string} sound
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} UnloadAction
 * @property {"unload"} do
 * @property {string} sound
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} SpeakersAction
 * @property {"speakers"} do
 * @property {"stereo" | "headphones" | "quad" | "5.1" | "7.1" | "automatic"} to
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} ParameterAction
 * @property {"parameter"} do
 * @property {string} name
 * @property {string} [id]
 * @property {number} to
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} SnapshotAction
 * @property {"snapshot"} do
 * @property {string} name
 * @property {number} [to] Amplitude. 0 to 1.
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {object} LinksAction
 * @property {"links"} do
 * @property {Record<string, Parameter>} [parameters]
 * @property {ParameterLink[]} [links]
 * @property {Record<string, SnapshotValue[]>} [snapshots]
 * @property {number} [over]
 * @property {string} [sync]
 * @property {string} [syncTo]
 */

/**
 * @typedef {(
 *   | PlayAction
 *   | MusicAction
 *   | SetAction
 *   | FadeAction
 *   | SeekAction
 *   | StopAction
 *   | PauseAction
 *   | ResumeAction
 *   | StopMusicAction
 *   | BusAction
 *   | ListenerAction
 *   | PreloadAction
 *   | UnloadAction
 *   | SpeakersAction
 *   | ParameterAction
 *   | SnapshotAction
 *   | LinksAction
 * )} Action
 */

/** What can be set while a voice plays. A default of null takes the parameter out. */
export const voiceParams = {
  volume: { usual: 1, low: 0, high: 1, scaled: true },
  pan: { usual: 0, low: -1, high: 1, scaled: false },
  pitch: { usual: 1, low: 0.015625, high: 8, scaled: true },
  gainDb: { usual: 0, low: -60, high: 24, scaled: false },
  loop: { usual: false, low: -Infinity, high: Infinity, scaled: false },
  lowpass: { usual: null, low: 10, high: Infinity, scaled: false },
  highpass: { usual: null, low: 10, high: Infinity, scaled: false },
  minDistance: { usual: 100, low: 0, high: Infinity, scaled: false },
  maxDistance: { usual: 1000, low: 0, high: Infinity, scaled: false },
  attenuation: { usual: "inverse", low: -Infinity, high: Infinity, scaled: false },
  rolloff: { usual: 1, low: 0, high: Infinity, scaled: false },
  velocity: { usual: [0, 0, 0], low: -1e+30, high: 1e+30, scaled: false },
  doppler: { usual: 1, low: 0, high: Infinity, scaled: false },
  direction: { usual: null, low: -1e+30, high: 1e+30, scaled: false },
  cone: { usual: null, low: 0, high: 360, scaled: false },
  spread: { usual: 0, low: 0, high: 1, scaled: false },
  radius: { usual: null, low: 0, high: Infinity, scaled: false },
  relative: { usual: false, low: -Infinity, high: Infinity, scaled: false },
  listener: { usual: null, low: 0, high: 3, scaled: false },
  position: { usual: null, low: -1e+30, high: 1e+30, scaled: false },
  priority: { usual: 0, low: -Infinity, high: Infinity, scaled: false },
};
