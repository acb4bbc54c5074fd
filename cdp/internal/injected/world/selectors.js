// Takes a style sheet's selectors apart, to tell without running them which
// cannot match, and which can begin or cease to with no mutation to show for it.

/**
 * A key is a tag or a ".class", in the form that keyOf gives.
 * @typedef {object} Selector
 * @property {string} text
 * @property {string} subject the selector without its pseudo-element
 * @property {string | undefined} key one that the subject must have
 * @property {string[]} needs the keys that the page must have
 * @property {string[]} pointed those that it must have under the pointer or around the focus; "*" for any
 * @property {boolean} dynamic it depends on more than the attributes of its subject and that one's ancestors
 * @property {'' | 'host' | 'part' | 'slotted'} crosses how it reaches into another tree
 * @property {string} argument that of a ::slotted(), or of a :host() that stands alone
 */

const DYNAMIC = /[+~]|:(?!(?:not|is|where|root|host|host-context|disabled|enabled|link|any-link|visited|required|optional|lang)(?![\w-]))/;
export const POINTED = ':hover,:active,:focus,:focus-within';

/** @param {string} name */
export const keyOf = (name) => name.toLowerCase().replace(/(?!^\.)[^\w-]/g, '_');

/** The selector with its escapes and all that is in brackets blanked out, at the same length. @param {string} text */
function outerLevel(text) {
  /** @param {string} part */
  const blank = (part) => '%'.repeat(part.length);
  let plain = text.replace(/\\[\da-f]{1,6} ?|\\.|"(?:\\.|[^"\\])*"/gi, (part) => (part[0] === '"' ? blank(part) : '\\'.repeat(part.length)));
  for (let inner; (inner = plain.replace(/\([^()]*\)|\[[^[\]]*\]/g, blank)) !== plain;) plain = inner;
  return plain;
}

/** @param {string} nested @param {string} outer */
export function unnest(nested, outer) {
  if (!outer) return nested.replace(/\\.|"[^"]*"|&/g, (part) => (part === '&' ? ':root' : part));
  const single = !outerLevel(outer).includes(',');
  return nested.replace(/\\.|"[^"]*"|&/g, (part, at) => (part !== '&' ? part : single && at === 0 ? outer : `:is(${outer})`));
}

/** The keys of a compound selector, classes first. @param {string} compound as outerLevel gives it */
function keysOf(compound) {
  if (/\\{3}|\|/.test(compound)) return []; // a numeric escape or a namespace
  const plain = compound.replaceAll('\\\\', '_');
  return [...plain.match(/\.[^.#:%]+/g) ?? [], ...plain.match(/^[a-z][^.#:%]*/i) ?? []].map(keyOf);
}

/** @param {string} list @returns {Selector[]} without those for the browser's own parts, such as scroll bars */
export function parseSelectors(list) {
  return [...outerLevel(list).matchAll(/[^,\s][^,]*/g)].flatMap(({ 0: plain, index }) => {
    const text = list.slice(index, index + plain.length);
    const pseudo = /::([\w-]+)(%*)/.exec(plain);
    if (pseudo && !/^(before|after|part|slotted)$/.test(pseudo[1])) return [];
    const end = pseudo?.index ?? text.length;
    const compounds = plain.split(/[\s>+~]+/);
    const host = /^:host(%+)$/.exec(plain.slice(0, end));
    const inner = pseudo?.[1] === 'part' || pseudo?.[1] === 'slotted' ? pseudo[1] : '';
    const hostIsSubject = /:host/.test(text.slice(plain.length - (compounds.at(-1) ?? '').length));
    const pointed = compounds.filter((compound) => /:(hover|active|focus)/.test(compound));
    return {
      text,
      subject: text.slice(0, end) + (/(^|[\s>+~])$/.test(plain.slice(0, end)) ? '*' : ''),
      key: keysOf(compounds.at(-1) ?? '')[0],
      needs: compounds.flatMap(keysOf),
      pointed: pointed.flatMap((compound) => ['*', ...keysOf(compound)]),
      dynamic: DYNAMIC.test(text.replace(/\\.|\[(?:"[^"]*"|[^\]])*\]|::[\w-]+/g, '')),
      crosses: inner || (hostIsSubject ? 'host' : ''),
      argument: pseudo && inner === 'slotted' ? text.slice(end + '::slotted('.length, end + pseudo[0].length - 1) : host ? text.slice(':host('.length, end - 1) : '',
    };
  });
}
