import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';

root.innerHTML = '<h1>Settings script</h1>';
const view = new EditorView({
  doc: 'const retries = 1;\nconnect(retries);',
  extensions: [basicSetup, javascript()],
  parent: root,
});

window.state = () => view.state.doc.toString();
