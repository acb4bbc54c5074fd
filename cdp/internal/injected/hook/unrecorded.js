// Reports what the page changes with no mutation record: shadow roots and style rules.

import { afterwards, report, wrap, wrapAccessor } from './natives.js';

// A closed root can be found only through the protocol, from its host.
wrap(Element.prototype, 'attachShadow', afterwards((host) => report('-host', host)));

/** @param {boolean} held the page has got hold of rules, which it can edit at any time */
const editing = (held) => afterwards((sheet) => {
  let top = sheet;
  while (top?.parentStyleSheet) top = top.parentStyleSheet;
  report('-rules', top?.ownerNode, held);
});
for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule', 'replace', 'replaceSync']) wrap(CSSStyleSheet.prototype, name, editing(false));
for (const name of ['cssRules', 'rules']) wrapAccessor(CSSStyleSheet.prototype, name, 'get', editing(true));
