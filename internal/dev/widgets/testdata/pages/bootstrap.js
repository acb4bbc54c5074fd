import 'bootstrap';
import 'bootstrap/dist/css/bootstrap.min.css';

const row = (name) => `<tr>
  <td>${name}</td>
  <td class="dropdown">
    <button class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown" aria-expanded="false">Manage</button>
    <ul class="dropdown-menu">
      <li><button class="dropdown-item">Restart</button></li>
      <li><button class="dropdown-item" data-bs-toggle="modal" data-bs-target="#confirm" data-name="${name}">Delete</button></li>
    </ul>
  </td>
</tr>`;
root.innerHTML = `<h1>Servers</h1>
  <table class="table"><tbody>${['alpha', 'bravo', 'charlie'].map(row).join('')}</tbody></table>
  <p id="outcome"></p>
  <div class="modal fade" id="confirm" tabindex="-1" aria-labelledby="title" aria-hidden="true">
    <div class="modal-dialog"><div class="modal-content">
      <div class="modal-header">
        <h2 class="modal-title" id="title">Delete this server?</h2>
        <button class="btn-close" data-bs-dismiss="modal" aria-label="Close"></button>
      </div>
      <div class="modal-footer">
        <button class="btn btn-secondary" data-bs-dismiss="modal">Keep</button>
        <button class="btn btn-danger" id="delete" data-bs-dismiss="modal">Delete</button>
      </div>
    </div></div>
  </div>`;
const modal = document.querySelector('#confirm');
let trigger;
modal.addEventListener('show.bs.modal', (event) => { trigger = event.relatedTarget; });
document.querySelector('#delete').onclick = () => {
  trigger.closest('tr').remove();
  document.querySelector('#outcome').textContent = `Deleted ${trigger.dataset.name}`;
};

window.state = () => ({
  servers: [...document.querySelectorAll('td:first-child')].map((cell) => cell.textContent),
  open: modal.classList.contains('show'),
});
