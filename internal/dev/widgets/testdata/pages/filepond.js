import { create } from 'filepond';
import 'filepond/dist/filepond.css';

root.innerHTML = '<h1>Expenses</h1><input type="file" name="file">';
const pond = create(document.querySelector('input'), { server: '/upload' });

window.state = () => pond.getFiles().map((file) => file.serverId);
