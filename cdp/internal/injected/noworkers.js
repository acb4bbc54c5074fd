// Runs in the page's own world under --block-service-workers. register resolves
// to nothing, as under Playwright: a rejection would stop pages that await it.
if (typeof ServiceWorkerContainer === 'function') {
  /** @type {any} */ (ServiceWorkerContainer.prototype).register = async function register() {
    console.warn('The service worker was not registered: axwright runs with --block-service-workers.');
  };
}
