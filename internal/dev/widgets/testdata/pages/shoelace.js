import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/themes/light.css';

root.innerHTML = `<h1>New project</h1>
  <form>
    <sl-input name="name" label="Name" required></sl-input>
    <sl-select name="region" label="Region">
      <sl-option value="us">Americas</sl-option>
      <sl-option value="eu">Europe</sl-option>
      <sl-option value="ap">Asia Pacific</sl-option>
    </sl-select>
    <p><sl-switch name="backups">Daily backups</sl-switch></p>
    <p><sl-checkbox name="terms">Accept the terms</sl-checkbox></p>
    <sl-button type="submit" variant="primary">Create</sl-button>
  </form>
  <p id="outcome"></p>`;
let submitted = null;
document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  submitted = Object.fromEntries(new FormData(event.target));
  document.querySelector('#outcome').textContent = `Created ${submitted.name}`;
});

window.state = () => submitted;
