// What the routes send and take. Only the type checker reads this file.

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
}

export interface BusSettings {
  parent?: string;
  volume: number;
  muted: boolean;
  effects: Effect[];
  duck: DuckRule[];
  sends: Send[];
}

export interface Bus extends BusSettings {
  name: string;
  meter: { peak: number; rms: number; duckGain: number; reductionDb: number };
}

export interface Voice {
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
}

export interface Audition {
  sound: string;
  file: number | null;
  position: number;
}

export interface State {
  rate: number;
  file: string;
  unsaved: boolean;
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
  duration: number;
  peaks: number[];
}

/** How a slider shows a value. The range is the slider's; a typed number may go beyond it. */
export interface Scale {
  label: string;
  unit: string;
  min: number;
  max: number;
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
