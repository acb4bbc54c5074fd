// node build.mjs APP MODE builds into APP/dist, or prints the address of Vite's
// development server, which runs until its input ends.
import { copyFileSync } from 'node:fs';
import { resolve } from 'node:path';

const [app, mode] = process.argv.slice(2);
const root = resolve(app);
process.env.NODE_ENV = mode;

if (app === 'webpack') {
  const { default: webpack } = await import('webpack');
  const { default: Extract } = await import('mini-css-extract-plugin');
  webpack({
    mode, context: root, entry: './src/main.js', output: { path: resolve(root, 'dist') },
    devtool: [{ type: 'javascript', use: mode === 'production' ? 'source-map' : 'eval-source-map' }, { type: 'css', use: 'source-map' }],
    module: { rules: [{ test: /\.css$/, use: [Extract.loader, 'css-loader'] }] },
    plugins: [new Extract()],
  }, (error, stats) => {
    if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
    copyFileSync(resolve(root, 'index.html'), resolve(root, 'dist/index.html'));
  });
} else {
  const vite = await import('vite');
  const { default: plugin } = await import(`@vitejs/plugin-${app}`);
  const config = { root, configFile: false, logLevel: 'error', cacheDir: resolve(root, 'node_modules/.vite'), plugins: [plugin()], build: { sourcemap: true }, server: { host: '127.0.0.1', port: 0 } };
  if (mode === 'production') {
    await vite.build(config);
  } else {
    const server = await (await vite.createServer(config)).listen();
    console.log(server.resolvedUrls.local[0]);
    process.stdin.on('end', () => process.exit()).resume();
  }
}
