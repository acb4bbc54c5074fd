// Parses, blends and names colours.

/** @typedef {[number, number, number, number]} Colour red, green and blue up to 255, and alpha up to 1 */

/** @type {Colour} */
export const CLEAR = [0, 0, 0, 0];
/** @type {Map<string, Colour>} */
const parsedColours = new Map();
const MAX_COLOURS = 5000;
/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let palette;

const paletteContext = () => (palette ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })));

/** @param {string} css in any syntax; what is no colour is clear @returns {Colour} */
export function parseColour(css) {
  let colour = parsedColours.get(css);
  if (colour) return colour;
  const plain = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(css);
  colour = plain ? [+plain[1], +plain[2], +plain[3], +(plain[4] ?? 1)] : /^(none|url|$)/.test(css) ? CLEAR : drawnColour(css);
  if (parsedColours.size > MAX_COLOURS) parsedColours.clear();
  parsedColours.set(css, colour);
  return colour;
}

/** Only a canvas converts other colour spaces. @param {string} css @returns {Colour} */
function drawnColour(css) {
  const context = paletteContext();
  context.clearRect(0, 0, 1, 1);
  context.fillStyle = 'transparent';
  context.fillStyle = css;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/** @param {Colour} top @param {Colour} under an opaque one @param {number} opacity @returns {Colour} */
export function blend(top, under, opacity = 1) {
  const share = top[3] * opacity;
  const mix = (/** @type {number} */ i) => top[i] * share + under[i] * (1 - share);
  return share ? [mix(0), mix(1), mix(2), 1] : under;
}

/** @param {Colour} a @param {Colour} b */
export const colourDistance = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));

/** @param {string} name */
export const isNeutral = (name) => /^(grey|black|white)/.test(name);

/** The nearest everyday name, by hue, saturation and lightness. @param {Colour} colour */
export function everydayName([red, green, blue]) {
  const most = Math.max(red, green, blue), least = Math.min(red, green, blue);
  const chroma = most - least, lightness = (most + least) / 510;
  const saturation = chroma / (255 * (1 - Math.abs(2 * lightness - 1)) || 1);
  if (chroma < 14 || saturation < 0.2 || (chroma < 32 && saturation < 0.5)) return lightness < 0.16 ? 'black' : lightness > 0.93 ? 'white' : 'grey';
  const sector = most === red ? (green - blue) / chroma : most === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (sector * 60 + 360) % 360;
  if (hue >= 345 || hue < 14) return lightness > 0.8 ? 'pink' : saturation < 0.35 && hue < 14 && lightness < 0.5 ? 'brown' : 'red';
  if (hue < 43) return most < 175 || (saturation < 0.5 && lightness < 0.75) ? 'brown' : 'orange';
  if (hue < 68) return most >= 160 ? 'yellow' : hue < 52 ? 'brown' : 'green';
  if (hue < 170) return 'green';
  if (hue < 195) return most < 160 && hue <= 180 ? 'green' : 'cyan';
  if (hue < 255) return 'blue';
  if (hue < 315) return hue >= 295 && most > 220 ? 'pink' : 'purple';
  return lightness < 0.33 ? 'purple' : 'pink';
}

const EVERYDAY_COLOURS = 'red orange yellow green cyan blue purple pink brown grey black white';
const OTHER_CSS_COLOURS = `aliceblue antiquewhite aquamarine azure beige bisque blanchedalmond blueviolet burlywood cadetblue chartreuse
  chocolate coral cornflowerblue cornsilk crimson darkblue darkcyan darkgoldenrod darkgray darkgreen darkkhaki darkmagenta darkolivegreen
  darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkturquoise darkviolet deeppink deepskyblue dimgray
  dodgerblue firebrick floralwhite forestgreen gainsboro ghostwhite gold goldenrod greenyellow honeydew hotpink indianred indigo ivory khaki
  lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan lightgoldenrodyellow lightgray lightgreen lightpink
  lightsalmon lightseagreen lightskyblue lightslategray lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine
  mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue
  mintcream mistyrose moccasin navajowhite navy oldlace olive olivedrab orangered orchid palegoldenrod palegreen paleturquoise
  palevioletred papayawhip peachpuff peru plum powderblue rebeccapurple rosybrown royalblue saddlebrown salmon sandybrown seagreen
  seashell sienna silver skyblue slateblue slategray snow springgreen steelblue tan teal thistle tomato turquoise violet wheat whitesmoke
  yellowgreen`;

/** What the colours that CSS names are called, by their hexadecimal form. @type {Map<unknown, string>} */
const namedColours = new Map();

/** Such as "red" or "green lime". @param {Colour} colour an opaque one */
export function colourName(colour) {
  if (!namedColours.size) {
    const context = paletteContext();
    for (const name of `${EVERYDAY_COLOURS} ${OTHER_CSS_COLOURS}`.split(/\s+/)) {
      context.fillStyle = name;
      namedColours.set(context.fillStyle, name);
    }
  }
  const exact = namedColours.get(`#${colour.slice(0, 3).map((part) => Math.round(part).toString(16).padStart(2, '0')).join('')}`);
  if (!exact) return everydayName(colour);
  return EVERYDAY_COLOURS.split(' ').includes(exact) ? exact : `${everydayName(colour)} ${exact}`;
}
