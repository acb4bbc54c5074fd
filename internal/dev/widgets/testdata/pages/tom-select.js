import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.css';

root.innerHTML = `<h1>New ticket</h1>
  <label for="owner">Owner</label>
  <select id="owner" placeholder="Pick a person">
    <option value="">Pick a person</option>
    <option value="ada">Ada Berg</option>
    <option value="lena">Lena Costa</option>
    <option value="omar">Omar Novak</option>
    <option value="rosa">Rosa Novak</option>
  </select>
  <label for="tags">Tags</label> <input id="tags" value="bug">`;
const owner = new TomSelect('#owner', {});
const tags = new TomSelect('#tags', { create: true });

window.state = () => ({ owner: owner.getValue(), tags: tags.items });
