// Hears from the isolated world when an action begins, and when the page changes.

import { BACKGROUND, causeAt, direct, setDirect } from './causes.js';
import { endExchange, exchanges } from './messages.js';
import { now, onSignal } from './natives.js';
import { credit, sequel, watchOutcomes } from './outcomes.js';
import { lastFired, restart } from './work.js';

onSignal('-installed', (e) => e.preventDefault());

const endExchanges = () => [...exchanges.keys()].forEach(endExchange);
onSignal('-heard', endExchanges);
onSignal('-arm', () => {
  endExchanges();
  setDirect({ action: direct.action + 1, sites: [] });
  watchOutcomes();
  restart(true);
});
/** @param {boolean} typed */
const onInput = (typed) => () => {
  setDirect({ ...direct, typed });
  restart(false);
  for (const work of exchanges.values()) work.began = now();
};
onSignal('-input', onInput(false));
onSignal('-text', onInput(true));

const SHARED_RENDER_MS = 30;

/**
 * A framework renders several causes' changes in one go, so all that have just run share the credit.
 * @param {unknown} target of the event that is being handled
 */
const suspects = (target) => [
  causeAt(target, 'message'),
  now() - lastFired.at < SHARED_RENDER_MS ? lastFired.by : BACKGROUND,
  ...[...exchanges.values()].filter((work) => work.firstHeard).map(sequel),
];

// These three carry the target of the event that the page was handling.
onSignal('-caused', (e) => causeAt(e.relatedTarget, 'message').action === direct.action || e.preventDefault());
onSignal('-traced', (e) => suspects(e.relatedTarget).some((by) => now() < (by.expires ?? 0)) || e.preventDefault());
onSignal('-changed', (e) => suspects(e.relatedTarget).forEach(credit));
