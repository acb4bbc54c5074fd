import * as monaco from 'monaco-editor/editor/editor.api.js';
import 'monaco-editor/features/register.all.js';
import 'monaco-editor/languages/definitions/javascript/register.js';

self.MonacoEnvironment = { getWorker: () => new Worker('/assets/monaco-worker.js') };
root.innerHTML = '<h1>Settings script</h1><div id="editor" style="height: 240px"></div>';
const editor = monaco.editor.create(document.querySelector('#editor'), {
  value: 'const retries = 1;\nconnect(retries);',
  language: 'javascript',
  tabSize: 2,
});

window.state = () => editor.getValue();
