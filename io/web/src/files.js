// Where a mix names files. The page and the worker each turn those names into URLs.

/** @import { BusSettings, Mix, SoundDefinition } from "./schema.js" */
/** @typedef {(name: string) => string} Rename */

/** @template {Partial<BusSettings>} Bus @param {Bus} bus @param {Rename} rename @returns {Bus} */
export function withResponses(bus, rename) {
  if (!Array.isArray(bus.effects)) return bus;
  const effects = bus.effects.map((effect) =>
    effect?.type === "convolution" && effect.file ? { ...effect, file: rename(String(effect.file)) } : effect,
  );
  return { ...bus, effects };
}

/** @param {SoundDefinition} sound @param {Rename} rename @returns {SoundDefinition} */
function withSoundFiles(sound, rename) {
  const layers = Object.entries(sound.layers ?? {}).map(([name, layer]) => [
    name,
    typeof layer === "object" && "file" in layer
      ? { ...layer, file: rename(String(layer.file)) }
      : rename(String(layer)),
  ]);
  return {
    ...sound,
    files: sound.files && [sound.files].flat().map((file) => rename(String(file))),
    intro: sound.intro && rename(String(sound.intro)),
    layers: sound.layers && Object.fromEntries(layers),
  };
}

/** @param {Mix} mix @param {Rename} renameSound @param {Rename} renameResponse @returns {Mix} */
export function withFiles(mix, renameSound, renameResponse = renameSound) {
  const sounds = Object.entries(mix.sounds ?? {}).map(([name, it]) => [
    name,
    withSoundFiles(it, renameSound),
  ]);
  const buses = mix.buses?.map((bus) => withResponses(bus, renameResponse));
  return { ...mix, buses, sounds: Object.fromEntries(sounds) };
}
