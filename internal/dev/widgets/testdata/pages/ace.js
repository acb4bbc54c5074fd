import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-javascript';

root.innerHTML = '<h1>Settings script</h1><div id="editor" style="height: 240px"></div>';
const editor = ace.edit('editor', {
  value: 'const retries = 1;\nconnect(retries);',
  mode: 'ace/mode/javascript',
  useWorker: false,
});

window.state = () => editor.getValue();
