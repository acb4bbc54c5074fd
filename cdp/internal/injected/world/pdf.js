// Tells Go that the hook has put a PDF's text in the viewer's frame.

if (location.origin === PDF_VIEWER) performance.addEventListener(CHANNEL + '-pdf', () => Reflect.get(globalThis, 'axwrightPDF')?.(''));
