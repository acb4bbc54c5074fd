// Applies the accessibility rules that need no input.

import { asQuery } from '../world/queryscope.js';
import { api, idOf } from '../world/registry.js';
import { checkAria } from './aria.js';
import { checkContrast } from './contrast.js';
import { checkName } from './names.js';
import { checkMouseOnly, checkTargetSizes } from './pointer.js';
import { checkDocument, checkStructure } from './structure.js';
import { is, isExposed, isOnShow, reporter, rootOf, subtree } from './subject.js';
/** @import { Scope } from './subject.js' */

/** @param {Scope} scope */
api.audit = (scope) => asQuery(() => {
  const root = rootOf(scope), all = subtree(root), exposed = all.filter(isExposed);
  const { findings, report, accepts } = reporter(scope);
  if (!scope.root && window === window.top) checkDocument(root === document.documentElement ? exposed : null, report);
  for (const el of exposed) checkName(el, report);
  for (const el of all) checkAria(el, report);
  checkStructure(exposed, report);
  checkContrast(all, report);
  checkTargetSizes(exposed, report);
  checkMouseOnly(exposed, report);
  return { findings, frames: exposed.filter((el) => is(el, 'iframe,frame') && isOnShow(el) && !accepts('', el)).map(idOf) };
});
