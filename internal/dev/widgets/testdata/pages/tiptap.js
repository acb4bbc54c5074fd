import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';

root.innerHTML = `<h1>Packing list</h1>
  <button id="bold">Bold</button> <button id="list">Bullet list</button>
  <div id="editor"></div>`;
const editor = new Editor({
  element: document.querySelector('#editor'),
  extensions: [StarterKit],
  content: '<p>Nothing yet</p>',
});
document.querySelector('#bold').onclick = () => editor.chain().focus().toggleBold().run();
document.querySelector('#list').onclick = () => editor.chain().focus().toggleBulletList().run();

window.state = () => editor.$nodes('listItem').map((item) => item.textContent);
