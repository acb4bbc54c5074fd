import { Dropzone } from 'dropzone';
import 'dropzone/dist/dropzone.css';

root.innerHTML = '<h1>Expenses</h1><form id="receipts" class="dropzone" action="/upload"></form>';
const zone = new Dropzone('#receipts');

window.state = () => zone.files.map((file) => `${file.status}: ${file.xhr?.responseText}`);
