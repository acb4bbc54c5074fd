import Quill from 'quill';
import 'quill/dist/quill.snow.css';

root.innerHTML = '<h1>Release note</h1><div id="editor"><p>Old draft</p></div>';
const quill = new Quill('#editor', { theme: 'snow' });

window.state = () => quill.getContents().ops;
