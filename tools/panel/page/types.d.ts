// What the routes send and take. Only the type checker reads this file.
import type { Mix } from "./mix.js";

export interface FilterEffect {
  type: "filter";
  filter: BiquadFilterType;
  frequency: number;
  q: number;
  gainDb: number;
}

/** Only what the page reads by name. The other kinds and keys are those of `Tables`. */
export type Effect =
  | FilterEffect
  | { type: "reverb"; seconds: number }
  | { type: "gain"; gainDb: number }
  | { type: "custom"; id: number };

export interface DuckRule {
  trigger: string;
}

export interface Send {
  to: string;
}

export interface Parameter {
  key: string;
  label: string;
  kind: "number" | "whole" | "flag" | "word" | "text" | "other";
  drivable?: boolean;
  unit: "none" | "gain" | "decibels" | "hertz" | "seconds";
  low: number | null;
  high: number | null;
  default: number | boolean | string | null;
  slider?: { low: number; high: number; logarithmic?: boolean };
  words?: string[];
}

export interface Tables {
  effects: { type: string; parameters: Parameter[] }[];
  duck: Parameter[];
  send: Parameter[];
  voice: Parameter[];
  bus: Parameter[];
  sound: Parameter[];
  /** The engine's, which bounds frequencies. */
  rate: number;
}

export type Part = "buses" | "sounds" | "parameters" | "links" | "snapshots";

export interface Key {
  part: Part;
  name: string;
}

export interface Entry extends Key {
  value: unknown;
}

export interface Target {
  bus?: string;
  sound?: string;
  effect?: number | string;
  send?: string;
  layer?: string;
  key: string;
}

export interface Link extends Target {
  parameter: string;
  points: number[][];
}

export interface Listener {
  index: number;
  position: number[];
  forward: number[];
  up: number[];
}

export interface Music {
  sound: string;
  beat?: number;
  beatsPerBar?: number;
  bpm?: number;
  layers?: { name: string; volume: number }[];
}

export interface BusSettings {
  name: string;
  parent?: string;
  volume: number;
  muted: boolean;
  effects: Effect[];
  duck: DuckRule[];
  sends: Send[];
}

export interface Bus extends BusSettings {
  meter: { peak: number; rms: number; duckGain: number; reductionDb: number };
}

export interface Voice {
  id: number;
  unheard?: string;
  sound: string;
  bus: string;
  state: string;
  virtual: boolean;
  gain: number;
  values: Record<string, unknown>;
}

export interface Incident {
  frame: number;
  kind: string;
  message: string;
  sound?: string;
  outcome?: string;
  reason?: string;
  count: number;
  sceneTime?: number;
}

export interface Audition {
  sound: string;
  playing: number | null;
  position: number;
}

export interface State {
  rate: number;
  file: string;
  revision: number;
  unsaved: boolean;
  undo: Key | null;
  redo: Key | null;
  behind: boolean;
  conflicts: { place: string; mine: string; file: string }[];
  recoverable: string[];
  notices: string[];
  busOrder: string[];
  fileVersions: Record<string, number>;
  held: BusSettings[];
  sceneTime: number | null;
  parameters?: { name: string; value: number }[];
  snapshots?: { name: string; weight: number }[];
  driven: { target: Target; factor?: number; heard?: number }[];
  music?: Music;
  listeners: Listener[];
  space?: Record<string, unknown>;
  transport: boolean;
  buses: Bus[];
  spectrum: number[];
  voices: Voice[];
  incidents: Incident[];
  auditions: Audition[];
  device: { state: "none" | "running" | "silent" | "suspended"; name: string; load: number; xruns: number };
  counts: { voices: number; mixed: number; virtual: number; stolen: number; rejected: number };
}

export interface Sound {
  name: string;
  bus: string;
  files: string[];
}

export interface Waveform {
  path: string;
  duration: number;
  peaks: number[];
}

/** How a control shows a value. */
export interface Scale {
  label: string;
  unit: string;
  /** The slider's ends, as shown. */
  min: number;
  max: number;
  /** What can be typed, as stored. */
  low: number;
  high: number;
  whole?: boolean;
  log?: boolean;
  /** From the stored value to the one shown, and back. */
  show?: (stored: number) => number;
  store?: (shown: number) => number;
}

/** Part of the page, and what brings it up to date. */
export interface View {
  node: HTMLElement;
  refresh: () => void;
}

/** What a control shows and changes. */
export interface Binding<T> {
  read: () => T;
  write: (value: T) => void;
  /** The value that something else gives it. */
  mark?: () => T | undefined;
}

/** How the editor shows one part of the document. */
export interface EditorKind {
  noun: string;
  /** Those that cannot be renamed or removed. */
  builtIn: string[];
  /** The controls are built anew when this changes. */
  shape: (mix: Mix, name: string) => unknown;
  build: (mix: Mix, name: string) => { heading: View[]; adders: View[]; cards: View[]; empty: string };
}
