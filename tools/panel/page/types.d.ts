// What the routes send and take. Only the type checker reads this file.

export interface FilterEffect {
  type: "filter";
  filter: BiquadFilterType;
  frequency: number;
  q: number;
  gainDb: number;
}

export type Effect =
  | FilterEffect
  | { type: "reverb"; seconds: number; wet: number; damping: number; preDelay: number; decay: number }
  | {
      type: "compressor";
      thresholdDb: number;
      ratio: number;
      kneeDb: number;
      attack: number;
      release: number;
      makeupDb?: number;
    }
  | { type: "gain"; gainDb: number }
  | { type: "custom"; id: number };

export interface DuckRule {
  trigger: string;
  amount: number;
  attack: number;
  release: number;
  threshold: number;
  hold: number;
}

export interface Send {
  to: string;
  gain: number;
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
