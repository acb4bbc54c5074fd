// Bundles each file in pages/ into dist/NAME.js and dist/NAME.css.
import { build } from 'esbuild';

await build({
  entryPoints: ['pages/*', { in: 'monaco-editor/editor/editor.worker.js', out: 'monaco-worker' }],
  outdir: 'dist',
  entryNames: '[name]',
  bundle: true,
  minify: true,
  jsx: 'automatic',
  alias: { vue: 'vue/dist/vue.esm-bundler.js' }, // the build that compiles templates
  loader: { '.ttf': 'file', '.svg': 'dataurl', '.png': 'dataurl' },
  define: {
    'process.env.NODE_ENV': '"production"',
    __VUE_OPTIONS_API__: 'true',
    __VUE_PROD_DEVTOOLS__: 'false',
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
  },
  logLevel: 'error',
});
