() => {
  /** @param {string} character */
  const draw = (character) => {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(32, 32).getContext('2d'));
    pen.font = '24px sans-serif';
    pen.fillText(character, 2, 24);
    return pen.getImageData(0, 0, 32, 32).data.join();
  };
  // Without a font, two different characters are drawn as the same box.
  const pairs = { Latin: ['a', 'Q'], CJK: ['中', '語'], emoji: ['🚀', '🍕'] };
  return {
    agent: /\w*(Edg|Chrome)\/\d+/.exec(navigator.userAgent)?.[0] ?? 'The browser',
    missing: Object.entries(pairs).filter(([, [a, b]]) => draw(a) === draw(b)).map(([script]) => script),
  };
}
