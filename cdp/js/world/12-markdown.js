// Renders what is shown as Markdown. A frame's place is marked for Go to fill.

const FRAME_MARK = '\u0000';

class MarkdownWriter {
  /** @type {number[]} */
  frames = [];

  /** @param {Element} el */
  content(el) {
    let text = '';
    for (const child of renderedChildren(el)) {
      const piece = this.node(child);
      text += /\s$/.test(text.slice(-1)) ? piece.replace(/^ +/, '') : piece;
    }
    return text;
  }

  /** @param {Element} el */
  line(el) {
    return squash(this.content(el));
  }

  /** @param {Node} node @returns {string} */
  node(node) {
    if (node instanceof Text) {
      const up = flatParent(node);
      const style = up && getComputedStyle(up);
      if (style?.visibility !== 'visible') return '';
      const text = node.data.replace(/[\u0000\ue000-\uf8ff]/g, '').replace(/[\\`*[\]<]|(?<!\w)_|_(?!\w)/g, '\\$&');
      return (style.whiteSpace.startsWith('pre') ? text : text.replace(/\s+/g, ' ')).replace(/^(\s*)(#+ |[->+] )/gm, '$1\\$2');
    }
    if (!(node instanceof Element)) return '';
    const style = getComputedStyle(node);
    const { display, position } = style;
    const floating = position === 'absolute' || position === 'fixed';
    if (display === 'none' || style.contentVisibility === 'hidden' || (style.opacity === '0' && !awaitsReveal(node, floating))) return '';
    if ((floating && offCanvas(node, position, position === 'absolute' && node.getBoundingClientRect().right > 0)) || (node.ariaHidden === 'true' && decorative(node))) return '';
    if (style.overflowY === 'hidden' && display !== 'inline' && display !== 'contents' && !node.clientHeight && node !== document.body) return '';
    const text = this.element(node);
    return /^(inline|contents|ruby)/.test(display) ? text : `\n\n${text.trim()}\n\n`;
  }

  /** @param {Element} el @returns {string} */
  element(el) {
    /** @param {string} mark */
    const marked = (mark) => this.content(el).replace(/^(\s*)(.*\S)(\s*)$/s, (_, a, text, z) => `${a}${mark}${text}${mark}${z}`);
    switch (el.localName) {
      case 'h1': case 'h2': case 'h3': case 'h4': case 'h5': case 'h6':
        return `${'#'.repeat(+el.localName[1])} ${this.line(el)}`;
      case 'br': return '\n';
      case 'hr': return '---';
      case 'b': case 'strong': return marked('**');
      case 'i': case 'em': return marked('*');
      case 'del': case 's': return marked('~~');
      case 'code': case 'kbd': case 'samp': return fenced(squash(shownText(el)), 1, '');
      case 'pre': return fenced(/** @type {HTMLElement} */ (el).innerText.replace(/\0/g, '').replace(/\n+$/, ''), 3, '\n');
      case 'a': return this.link(el);
      case 'img': return el.getAttribute('alt') ? `![${squash(el.getAttribute('alt')).replace(/[[\]]/g, '')}](${address(/** @type {HTMLImageElement} */ (el).src)})` : '';
      case 'ul': case 'ol': return this.list(el);
      case 'blockquote': return tidyMarkdown(this.content(el)).replace(/^/gm, '> ');
      case 'table': return this.table(/** @type {HTMLTableElement} */ (el));
      case 'input': case 'textarea': case 'select': return fieldMarkdown(/** @type {HTMLInputElement} */ (el));
      case 'button': return ` ${this.content(el)} `;
      case 'iframe': case 'frame':
        this.frames.push(idOf(el));
        return `\n\n${FRAME_MARK}\n\n`;
      case 'style': case 'script': case 'title': case 'defs': return '';
      default: return this.content(el);
    }
  }

  /** @param {Element} el */
  link(el) {
    const href = el instanceof HTMLAnchorElement ? el.href : '';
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
    if (table.querySelector('table') || table.role === 'presentation') return this.content(table); // it is there for layout
    const rows = [...table.rows].filter((row) => row.checkVisibility()).map((row) =>
      [...row.cells].filter((cell) => cell.checkVisibility()).flatMap((cell) => [this.line(cell).replaceAll('|', '\\|'), ...Array(Math.min(cell.colSpan, 50) - 1).fill('')]));
    if (!rows.length) return '';
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    while (rows[0].length < width) rows[0].push('');
    rows.splice(1, 0, Array(width).fill('---'));
    return (table.caption ? `${this.line(table.caption)}\n\n` : '') + rows.map((row) => `| ${row.join(' | ')} |`).join('\n');
  }
}

/** @param {string} text @param {number} least @param {string} gap */
function fenced(text, least, gap) {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
  const pad = gap || (fence.length > 1 ? ' ' : '');
  return text && fence + pad + text + pad + fence;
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
  if (el.type === 'password') return '';
  const value = el instanceof HTMLSelectElement ? [...el.selectedOptions].map((o) => o.label).join(', ') : el.value;
  return ` ${fenced(squash(value.replace(/\0/g, '')), 1, '')} `;
}

/** @param {string} text */
const tidyMarkdown = (text) => text.replace(/ +$/gm, '').replace(/\n{3,}/g, '\n\n').trim();

/** @param {number} id 0 for the document */
api.markdown = (id) => {
  const writer = new MarkdownWriter();
  const root = id ? elementOf(id) : document.body ?? document.documentElement;
  return { text: root ? tidyMarkdown(writer.node(root)) : '', frames: writer.frames };
};
