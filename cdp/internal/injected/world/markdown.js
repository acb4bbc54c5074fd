// Renders what is shown as Markdown. A frame's place is marked for Go to fill.

import { isSpeck, isToggle } from './actionability.js';
import { deepQuery, flatChildren, flatParent, members, renderedChildren, shownText, squash } from './dom.js';
import { ICON_FONT } from './facts.js';
import { isOpenSeam, seamBetween } from './gaps.js';
import { decorative } from './hidden.js';
import { Sight } from './legibility.js';
import { takesPassword } from './query.js';
import { api, elementOf, idOf } from './registry.js';
import { hidesItself } from './visibility.js';

const FRAME_MARK = '\u0000';
/** Ends each line of code until the last moment, so that tidying leaves it alone. */
const CODE_MARK = '\u0001';
const MAX_SPAN = 50;

class MarkdownWriter {
  /** @type {number[]} */
  frames = [];
  sight = new Sight();

  /** @param {Element} el */
  content(el) {
    let text = '';
    /** @type {Node} */
    let before = el;
    for (const child of renderedChildren(el)) {
      const piece = this.node(child);
      if (/^\S\S$/.test(text.slice(-1) + piece.slice(0, 1))) text += divider(before, child);
      if (piece) before = child;
      text += /\s$/.test(text.slice(-1)) ? piece.replace(/^ +/, '') : piece;
    }
    return text;
  }

  /** @param {Element} el */
  line(el) {
    return squash(this.content(el).replaceAll(CODE_MARK, ''));
  }

  /** @param {Node} node @returns {string} */
  node(node) {
    if (node instanceof Text) {
      const up = flatParent(node);
      const style = up && getComputedStyle(up);
      if (style?.visibility !== 'visible') return '';
      const text = escapeMarkdown(node.data);
      if (this.sight.hides(node)) return ` ${unseenMarkdown(text)} `;
      return (style.whiteSpace.startsWith('pre') ? text : text.replace(/\s+/g, ' ')).replace(/^(\s*)(#+ |[-+] |>|~~~|---)/gm, '$1\\$2');
    }
    if (!(node instanceof Element)) return '';
    const style = getComputedStyle(node);
    const { display } = style;
    if (display === 'none' || style.contentVisibility === 'hidden' || hidesItself(node, style)) return '';
    if (node.ariaHidden === 'true' && !members(node).matches('iframe') && decorative(node)) return '';
    if (!node.firstElementChild && members(node).matches(ICON_FONT)) return '';
    const text = this.element(node);
    return /^(inline|contents|ruby)/.test(display) ? text : `\n\n${text.trim()}\n\n`;
  }

  /** @param {Element} el @returns {string} */
  element(el) {
    /** @param {string} mark */
    const marked = (mark) => this.content(el).replace(/^(\s*)(.*\S)(\s*)$/s, (_, a, text, z) => `${a}${mark}${text}${mark}${z}`);
    if (/^(table|grid|treegrid)$/.test(members(el).role ?? '') && el.localName !== 'table') return this.grid(el);
    switch (el.localName) {
      case 'h1': case 'h2': case 'h3': case 'h4': case 'h5': case 'h6':
        return `${'#'.repeat(+el.localName[1])} ${this.line(el)}`;
      case 'br': return '\n';
      case 'hr': return '---';
      case 'b': case 'strong': return marked('**');
      case 'i': case 'em': return marked('*');
      case 'del': case 's': return marked('~~');
      case 'code': case 'kbd': case 'samp': return el.querySelector('a[href]') || this.hasUnseen(el) ? this.content(el) : codeSpan(shownText(el));
      case 'pre': return this.hasUnseen(el) ? this.partlyUnseenCode(el) : codeBlock(el, /** @type {HTMLElement} */ (el).innerText);
      case 'dt': return el.querySelector('b,strong') ? this.content(el) : marked('**');
      case 'a': return this.link(el);
      case 'img': return imageMarkdown(/** @type {HTMLImageElement} */ (el));
      case 'ul': case 'ol': return this.list(el);
      case 'blockquote': return tidyMarkdown(this.content(el)).replace(/^(?=[^])/gm, '> ');
      case 'table': return this.table(/** @type {HTMLTableElement} */ (el));
      case 'input': case 'textarea': case 'select': return fieldMarkdown(/** @type {HTMLInputElement} */ (el));
      case 'button': return ` ${this.content(el)} `;
      case 'object': return /** @type {HTMLObjectElement} */ (el).contentWindow ? this.frame(el) : this.content(el);
      case 'iframe': case 'frame': case 'embed': return this.frame(el);
      case 'style': case 'script': case 'title': case 'defs': return '';
      default: return this.content(el);
    }
  }

  /** @param {Element} el */
  hasUnseen(el) {
    return shownText(el, undefined, (text) => this.sight.hides(text)) !== shownText(el);
  }

  /** What cannot be read follows the block, so that it is not taken for its code. @param {Element} pre */
  partlyUnseenCode(pre) {
    const unseen = shownText(pre, undefined, (text) => !this.sight.hides(text));
    return `${codeBlock(pre, shownText(pre, undefined, (text) => this.sight.hides(text)).replace(/^\n/, ''))}\n\n${unseenMarkdown(escapeMarkdown(unseen))}`;
  }

  /** @param {Element} el */
  frame(el) {
    if (isSpeck(el)) return '';
    this.frames.push(idOf(el));
    return `\n\n${FRAME_MARK}\n\n`;
  }

  /** @param {Element} el */
  link(el) {
    const href = el instanceof SVGAElement ? el.href.baseVal : /** @type {HTMLAnchorElement} */ (el).href;
    if (!href || href.startsWith('javascript:')) return this.content(el);
    const text = this.line(el) || squash(el.ariaLabel);
    return text && `[${text}](${address(href)})`;
  }

  /** @param {Element} el */
  list(el) {
    let number = el instanceof HTMLOListElement ? el.start : 0;
    return [...flatChildren(el)].map((item) => tidyMarkdown(this.node(item))).filter(Boolean).map((text) => {
      const bullet = el.localName === 'ol' ? `${number++}. ` : '- ';
      return bullet + text.replace(/\n\n(?=- |\d+\. )/g, '\n').replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`);
    }).join('\n');
  }

  /** @param {HTMLTableElement} table */
  table(table) {
    if (table.querySelector('table,pre,h1,h2,h3') || table.role === 'presentation') return this.content(table); // it is there for layout
    return (table.caption ? `${this.line(table.caption)}\n\n` : '') + this.rows([...table.rows].map((row) => [...row.cells]));
  }

  /** @param {Element} el */
  grid(el) {
    const rows = deepQuery(el, '[role=row]').map((row) => deepQuery(row, '[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]'));
    return this.rows(rows) || this.content(el);
  }

  /** @param {Element[][]} cells by row */
  rows(cells) {
    const shown = cells.map((row) => row.filter((cell) => cell.checkVisibility())).filter((row) => row.length);
    /** @type {string[][]} */
    const rows = shown.map(() => []);
    shown.forEach((row, y) => {
      let x = 0;
      for (const cell of row) {
        while (x in rows[y]) x++;
        const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
        for (const spanned of rows.slice(y, y + (rowSpan || 1))) for (let i = 0; i < Math.min(colSpan, MAX_SPAN); i++) spanned[x + i] = '';
        rows[y][x] = this.line(cell).replaceAll('|', '\\|');
      }
    });
    if (!rows.length) return '';
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    rows[0].length = width;
    rows.splice(1, 0, Array(width).fill('---'));
    return rows.map((row) => `| ${row.join(' | ')} |`).join('\n');
  }
}

/** @param {string} text */
const escapeMarkdown = (text) => text.replace(/[\u0000\u0001\ue000-\uf8ff]/g, '').replace(/[\\`*[\]<]|(?<!\w)_|_(?!\w)/g, '\\$&');

/** A page cannot end or forge this, as its own brackets are escaped. @param {string} escaped */
const unseenMarkdown = (escaped) => `[unseen: ${squash(escaped)}]`;

/** What keeps two nodes from reading as one word or number. @param {Node} before @param {Node} after */
function divider(before, after) {
  const seam = seamBetween(before, after);
  if (!seam) return '';
  const digits = /^\d\d$/.test(seam.before.data.slice(-1) + seam.next.data[0]);
  if (digits && after.nodeName === 'SUP') return '^';
  return (digits && before.nodeName === 'SUP') || isOpenSeam(seam) ? ' ' : '';
}

/** @param {string} text @param {RegExp} runs @param {number} least */
const longerThan = (text, runs, least) => (text.match(runs) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least);

/** @param {string} code */
function codeSpan(code) {
  const text = squash(code.replace(/[\0\u0001]/g, ''));
  const fence = '`'.repeat(longerThan(text, /`+/g, 1));
  const pad = fence.length > 1 ? ' ' : '';
  return text && fence + pad + text + pad + fence;
}

/** Fenced with tildes, since the reply's own fence is of backticks. @param {Element} pre @param {string} code */
function codeBlock(pre, code) {
  const text = code.replace(/[\0\u0001]/g, '').trimEnd();
  const fence = '~'.repeat(longerThan(text, /~+/g, 3));
  const language = /\b(?:language|lang)-([\w+-]+)/.exec(`${pre.className} ${pre.firstElementChild?.className}`)?.[1] ?? '';
  return text && `${fence}${language}\n${text.replace(/$/gm, CODE_MARK)}\n${fence}`;
}

/** @param {HTMLImageElement} img */
function imageMarkdown(img) {
  const alt = squash(img.alt).replace(/[[\]\0]/g, '');
  if (!alt && (img.hasAttribute('alt') || !img.src || (isSpeck(img) && !document.contentType.startsWith('image/')))) return '';
  return `![${alt}](${address(img.src)})`;
}

/** @param {string} url */
function address(url) {
  const page = location.href.split('#')[0];
  const short = url.startsWith(`${page}#`) ? url.slice(page.length) : url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;
  return short.startsWith('data:') ? 'data:' : short.replace(/\(/g, '%28').replace(/\)/g, '%29');
}

/** @param {HTMLInputElement} el */
function fieldMarkdown(el) {
  if (isToggle(el)) return el.checked ? '[x] ' : '[ ] ';
  if (takesPassword(el)) return '';
  if (/^(submit|reset|button)$/.test(el.type)) return ` ${squash(el.value.replace(/[\0\\`*[\]<]/g, ''))} `;
  const value = el instanceof HTMLSelectElement ? [...el.selectedOptions].map((o) => o.label).join(', ') : el.value;
  return ` ${codeSpan(value)} `;
}

/** @param {string} text */
const tidyMarkdown = (text) => text.replace(/ +$/gm, '').replace(/\n{3,}/g, '\n\n').trim();

/** @param {number} id 0 for the document */
api.markdown = (id) => {
  const writer = new MarkdownWriter();
  const root = id ? elementOf(id) : document.body ?? document.documentElement;
  return { text: root ? tidyMarkdown(writer.node(root)).replaceAll(CODE_MARK, '') : '', frames: writer.frames };
};
