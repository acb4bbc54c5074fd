// churn(seed) makes a few random changes to the page, and says which.
const roots = [document.getElementById('root')];
const extra = document.head.appendChild(document.createElement('style')).sheet;
const methodical = document.head.appendChild(document.createElement('style')).sheet; // its rules are never held
const adopted = new CSSStyleSheet();
document.adoptedStyleSheets = [adopted];
const heldStyle = document.getElementById('held').sheet.cssRules[0].style;
const parked = [];
let state = 1, serial = 0, started = false;

const random = (n) => {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * n);
};
const pick = (list) => list[random(list.length)];
const word = () => `w${serial++}`;
const all = (css) => roots.filter((r) => r.isConnected).flatMap((r) => [...r.querySelectorAll(css)]).filter((el) => !el.matches('style,link'));
const HOLDERS = 'div,p,span,li,td,h2,section,label,a,button,b,em,fieldset';
const CLASSES = 'gone unseen seen loud block inline hand clear tagged box flag dark themed gap row tray far near lit'.split(' ');
const PAINTS = 'on pale veil night done tiny reader crop alarm lamp'.split(' ');

const fragment = () => pick([
  () => `<p>${word()} <b>${word()}</b></p>`,
  () => `<span>${word()}</span>`,
  () => ` ${word()} `,
  () => `<button>${word()}</button>`,
  () => `<a href="/${word()}"><span>${word()}</span></a>`,
  () => `<div><h3>${word()}</h3><ul><li>${word()}<li>${word()}</ul></div>`,
  () => `<label>${word()} <input value="${word()}"></label>`,
  () => `<label for="far">${word()}</label>`,
  () => `<input type="checkbox" aria-labelledby="${pick(['caption', 'title'])}">`,
  () => `<span class="${pick(['gap', ''])}">${word()}</span><strong>${word()}</strong>`,
  () => `<a href="#"><i class="icon-${pick(['check', 'star'])} ${pick(['unseen', 'clear', 'gone', ''])}"></i> ${word()}</a>`,
  () => `<i class="dot"></i>`,
  () => `<div class="${pick(['row', 'inline', ''])}"><div>${word()}</div><div><button>Buy</button></div></div>`,
  () => `<div class="tray"></div>`,
  () => `<div class="menu"><button>${word()}</button><div class="items">${word()}</div></div>`,
])();

const rule = () => pick(['li', 'b', 'h3', 'label span', 'a', 'td:first-child', 'span:hover', '.flag + *', 'p:last-child']) +
  pick(['{display:none}', '{visibility:hidden}', '{text-transform:capitalize}', `::after{content:"${word()}"}`, '{cursor:pointer}', '{color:#fff}', '{text-decoration:line-through}', '{--themed:none}']);

const SHADOW_RULES = `.gone{display:none} .themed{display:var(--themed,block)} .flag ~ *{visibility:hidden} div:hover > b{text-transform:uppercase}
  :host(:hover) i{display:none} :host(:focus-within){text-transform:uppercase} :host(.lit) button{display:none} :host-context(.dark) b{display:none}
  ::slotted(:last-child){text-transform:capitalize} ::slotted(.near){display:none}`;

function addShadow(el) {
  if (roots.some((r) => r.host === el)) return;
  const root = el.attachShadow({ mode: pick(['open', 'closed']) });
  const slot = pick(['<slot></slot>', `<div><slot>${word()}</slot></div>`, '<p><slot name=other></slot></p><div><slot></slot></div>', '']);
  const link = random(3) ? '' : `<link rel=stylesheet href="${options.get('sheet')}">`;
  root.innerHTML = `<style>${SHADOW_RULES}</style><div><b>${word()}</b> <i>${word()}</i> <span part=tip class=themed>${word()}</span></div>${slot}<button>${word()}</button>`;
  root.adoptedStyleSheets = [adopted];
  roots.push(root);
  // A sheet that loads later could arrive between the kept tree and the fresh one.
  if (link && !started) root.firstChild.insertAdjacentHTML('afterend', link);
}

const toggle = (el, name, value) => (el.hasAttribute(name) ? el.removeAttribute(name) : el.setAttribute(name, value));

// Each takes a random element that matches its selector.
const changes = {
  insert: [HOLDERS, (el) => el.insertAdjacentHTML(pick(['afterbegin', 'beforeend']), fragment())],
  insertAgain: [HOLDERS, (el) => el.insertAdjacentHTML('beforeend', fragment())],
  repeat: ['div:has(> div > button)', (el) => el.querySelector('[id]') || el.after(el.cloneNode(true))],
  remove: ['p,span,li,a,button,label,b,tr,h3', (el) => parked.push(el.parentNode.removeChild(el))],
  restore: [HOLDERS, (el) => parked.length && el.append(parked.pop())],
  editParked: ['*', () => parked.length && toggle(pick(parked), 'aria-label', word())],
  move: ['p,span,a,button,ul,input', (el) => {
    const to = pick(all(HOLDERS));
    for (let up = to; up; up = up.parentNode ?? up.host) if (up === el) return;
    to.append(el);
  }],
  text: ['p,span,li,a,button,b,td,h2,label,option,legend,summary', (el) => {
    const text = [...el.childNodes].find((n) => n instanceof Text);
    if (text) text.data = pick([word(), ` ${word()} `, '']);
  }],
  replaceText: ['span,b,em,i,a', (el) => (el.textContent = word())],
  className: ['*', (el) => el.classList.toggle(pick(CLASSES))],
  paint: [HOLDERS, (el) => el.classList.toggle(pick(PAINTS))],
  paintAgain: [HOLDERS, (el) => el.classList.toggle(pick(PAINTS))],
  unpaint: [PAINTS.map((name) => `.${name}`).join(), (el) => el.classList.remove(...PAINTS)],
  choose: ['.sizes > *,li', (el) => el.classList.toggle('on')],
  icon: ['i[class*=icon]', (el) => el.classList.toggle(pick(['unseen', 'clear', 'gone']))],
  drawing: ['svg', (el) => el.setAttribute('height', pick([10, 80]))],
  clearClasses: ['.gone,.unseen,.dark,.flag', (el) => el.removeAttribute('class')],
  dataAttribute: ['.tagged', (el) => (el.dataset.tag = word())],
  inlineStyle: [HOLDERS, (el) => toggle(el, 'style', pick(['display:none', 'visibility:hidden', 'display:flex', 'display:contents', 'cursor:pointer', '--themed:none']))],
  attribute: [HOLDERS, (el) => toggle(el, ...pick([
    ['hidden', ''], ['aria-hidden', 'true'], ['inert', ''], ['title', word()], ['aria-label', word()], ['disabled', ''], ['aria-disabled', 'true'],
    ['role', pick(['button', 'presentation', 'heading', 'group'])], ['tabindex', '0'], ['draggable', 'true'], ['aria-expanded', 'true'], ['aria-busy', 'true'], ['aria-current', 'page'],
  ]))],
  unhide: ['[hidden],[aria-hidden],[inert]', (el) => ['hidden', 'aria-hidden', 'inert'].forEach((a) => el.removeAttribute(a))],
  value: ['input:not([type]),textarea', (el) => (el.value = word())],
  range: ['[type=range]', (el) => (el.value = random(100))],
  checked: ['[type=checkbox],[type=radio]', (el) => (el.checked = !el.checked)],
  indeterminate: ['[type=checkbox]', (el) => (el.indeterminate = !el.indeterminate)],
  validity: ['input:not([type])', (el) => el.setCustomValidity(pick(['', 'bad']))],
  select: ['select', (el) => (el.selectedIndex = random(el.length))],
  option: ['select', (el) => el.add(new Option(word()))],
  details: ['details', (el) => (el.open = !el.open)],
  popover: ['[popover]', (el) => el.togglePopover()],
  modal: ['dialog', (el) => (el.open ? el.close() : random(3) || el.showModal())],
  closeModal: ['dialog', (el) => el.close()],
  focus: ['input,button,a,select,textarea,[tabindex],[contenteditable]', (el) => el.focus()],
  blur: ['*', () => document.activeElement.blur()],
  activeDescendant: ['[role=listbox]', (el) => el.setAttribute('aria-activedescendant', pick(['o1', 'o2', '']))],
  owns: ['ul,[role=listbox]', (el) => random(3) || toggle(el, 'aria-owns', 'caption')],
  labelText: ['#caption,#caption *,#title *,label[for],label[for] *', (el) => el.append(word())],
  labelFor: ['label', (el) => toggle(el, 'for', 'far')],
  moveID: ['span,p', (el) => {
    document.getElementById('caption')?.removeAttribute('id');
    el.id = 'caption';
  }],
  addRule: ['*', () => extra.insertRule(rule())],
  addUnheldRule: ['*', () => pick([methodical, ...roots.slice(1).flatMap((r) => r.styleSheets[0] ?? [])]).insertRule(rule())],
  replaceRules: ['*', () => adopted.replaceSync(rule())],
  adopt: ['*', () => (pick([document, ...roots.slice(1)]).adoptedStyleSheets = pick([[], [adopted]]))],
  editHeldRule: ['*', () => (heldStyle.display = pick(['none', '']))],
  selectorText: ['*', () => extra.cssRules.length && (pick(extra.cssRules).selectorText = pick(['em', 'li + li', 'a:hover']))],
  foreignMedia: ['*', () => (document.querySelector('link').sheet.media.mediaText = pick(['print', 'all', 'all']))],
  deleteRule: ['*', () => extra.cssRules.length && extra.deleteRule(random(extra.cssRules.length))],
  editRule: ['*', () => extra.cssRules.length && (pick(extra.cssRules).style.display = pick(['none', 'block', '']))],
  disableSheet: ['*', () => (document.getElementById('rules').sheet.disabled = !random(3))],
  animate: ['p,li', (el) => (el.getAnimations().length ? el.getAnimations()[0].cancel() : el.animate({ visibility: ['hidden', 'hidden'] }, { fill: 'forwards' }))],
  shadow: ['div:not([contenteditable]),span,p', addShadow],
  assign: ['span,b,a,button', (el) => toggle(el, 'slot', 'other')],
  slot: ['slot', (el) => toggle(el, 'name', 'other')],
  handler: ['span,p,b', (el) => (el.onclick = el.onclick ? null : () => {})],
  listener: ['span,p,b', (el) => el.addEventListener(pick(['click', 'pointerdown']), () => {})],
};

function churn(seed) {
  state = Math.imul(seed, 2654435761) >>> 0;
  const made = [];
  for (let n = 1 + random(3); n > 0; n--) {
    const name = pick(Object.keys(changes));
    const [css, change] = changes[name];
    const el = pick(all(css));
    if (!el) continue;
    made.push(`${name} on ${el.cloneNode().outerHTML}`);
    change(el);
  }
  return made.join('; ');
}

const options = new URLSearchParams(location.search);
document.getElementById('padding').innerHTML = '<p>Still <b>here</b></p>'.repeat(+options.get('padding'));
for (const src of options.getAll('frame')) roots[0].before(Object.assign(document.createElement('iframe'), { src }));
if (options.has('shadows')) for (const el of all('section > p,.menu,li > *:not(button),#caption')) addShadow(el);
document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: options.get('sheet') ?? 'foreign.css' }));
started = true;
