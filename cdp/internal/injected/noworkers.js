// Runs in the page's own world when service workers are off. register resolves
// to nothing, as under Playwright: a rejection would stop pages that await it.
if (typeof ServiceWorkerContainer === 'function') {
  /** @type {any} */ (ServiceWorkerContainer.prototype).register = async function register() {
    console.warn('The service worker was not registered: axwright is set to block service workers.');
  };
}
