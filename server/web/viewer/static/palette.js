// How terrains look. Rules give them no colours, so the words in their names decide.

/** @typedef {[number, number, number]} Rgb */
/** @typedef {"flat" | "grass" | "trees" | "reeds" | "waves" | "planks" | "crags" | "wall"} Motif */
/** @typedef {{color: Rgb, motif: Motif}} Look */

/** @type {[RegExp, Rgb, Motif][]} */
const LOOKS = [
  [/wall|block|obstacle|solid|occupied|tower|building/, [62, 68, 84], "wall"],
  [/rock|mountain|cliff/, [116, 120, 130], "crags"],
  [/bridge|door|gate|plank/, [150, 106, 66], "planks"],
  [/forest|tree|wood|jungle|bush/, [58, 110, 74], "trees"],
  [/swamp|marsh|bog|mud/, [88, 106, 76], "reeds"],
  [/shallow|\bford/, [84, 152, 182], "waves"],
  [/water|sea|ocean|river|lake/, [48, 104, 152], "waves"],
  [/road|path|track|dirt/, [178, 154, 114], "flat"],
  [/sand|beach|desert/, [208, 192, 142], "flat"],
  [/floor|stone|pave|free/, [158, 154, 146], "flat"],
  [/snow|\bice/, [206, 220, 230], "flat"],
  [/lava|fire/, [204, 84, 44], "waves"],
  [/grass|ground|plain|field|open/, [106, 150, 92], "grass"],
  [/stair|ladder|ramp/, [186, 178, 164], "planks"],
  [/\bair\b|\bsky|void|chasm/, [24, 31, 44], "flat"],
  [/carpet|\brug/, [142, 62, 66], "flat"],
  [/\bhay|straw|wheat/, [200, 172, 84], "reeds"],
  [/town|village|house/, [176, 104, 80], "planks"],
  [/hill/, [134, 146, 90], "grass"],
];

/**
 * @param {number} hue In degrees.
 * @param {number} middle The mean of the three channels.
 * @param {number} swing How far a channel goes from it.
 * @returns {Rgb}
 */
export function colorOfHue(hue, middle, swing) {
  const channel = (/** @type {number} */ peak) =>
    Math.round(middle + swing * Math.cos(((hue - peak) * Math.PI) / 180));
  return [channel(0), channel(120), channel(240)];
}

/** Neighbouring numbers get far-apart hues. @param {number} number */
function distinctHue(number) {
  return (number * 137.508) % 360;
}

/**
 * Gives each terrain its own look: a second "water" gets another colour than the first.
 * @param {Terrain[]} terrains
 * @returns {Look[]}
 */
export function looksOf(terrains) {
  const taken = new Set();
  return terrains.map(({ name }, index) => {
    const known = LOOKS.find(([words]) => words.test(name.toLowerCase()));
    const fresh = known && !taken.has(known);
    taken.add(known);
    return {
      color: fresh ? known[1] : colorOfHue(distinctHue(index), 135, 45),
      motif: known?.[2] ?? "flat",
    };
  });
}

/**
 * @param {Rgb} color
 * @param {number} brightness
 */
export function css(color, brightness = 1) {
  return `rgb(${color.map((channel) => Math.round(channel * brightness)).join(" ")})`;
}
