// Checks a time zone and a locale against those that this browser has.

import { api } from '../world/registry.js';

/** @param {() => string | undefined} spell */
function known(spell) {
  try {
    return spell() ?? '';
  } catch {
    return '';
  }
}

/** @param {{timezone: string, locale: string}} region */
api.spellRegion = ({ timezone, locale }) => ({
  timezone: known(() => new Intl.DateTimeFormat('en', { timeZone: timezone }).resolvedOptions().timeZone),
  locale: known(() => Intl.DateTimeFormat.supportedLocalesOf(locale.replaceAll('_', '-'))[0]),
});
