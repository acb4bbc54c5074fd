// Drives axwright with the official TypeScript client.
// Usage: node sdk.mjs http|sse|stdio PAGE ENDPOINT-OR-COMMAND...
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [kind, page, target, ...args] = process.argv.slice(2);
const transport = {
  http: () => new StreamableHTTPClientTransport(new URL(target)),
  sse: () => new SSEClientTransport(new URL(target)),
  stdio: () => new StdioClientTransport({ command: target, args, env: process.env }),
}[kind]();
const client = new Client({ name: 'check', version: '1' });
const errors = [];
client.onerror = (error) => errors.push(error.message);
await client.connect(transport);
const call = (tool, given, options) => client.callTool({ name: `browser_${tool}`, arguments: given }, undefined, options);

assert.ok((await client.listTools()).tools.some((tool) => tool.name === 'browser_click'));
assert.match((await call('navigate', { url: page })).content[0].text, /button "Go"/);
assert.match((await call('click', { target: 'button' })).content[0].text, /Done/);
assert.equal((await call('click', {})).isError, true);
assert.equal((await call('take_screenshot', {})).content[1].mimeType, 'image/png');

// Only progress keeps this call within the client's time limit.
const waited = await call('wait_for', { time: 5 }, { onprogress() {}, timeout: 4000, resetTimeoutOnProgress: true });
assert.ok(!waited.isError);
assert.deepEqual(errors, []);

const stop = new AbortController();
await assert.rejects(call('evaluate', { function: '() => new Promise(() => {})' }, { signal: stop.signal, onprogress: () => stop.abort() }));
const after = await call('evaluate', { function: '() => document.body.innerText' }, { timeout: 30000 });
assert.match(after.content[0].text, /Done/);

await transport.terminateSession?.();
await client.close();
