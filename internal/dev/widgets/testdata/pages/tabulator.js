import { TabulatorFull as Tabulator } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.min.css';
import { staff } from '../staff.js';

root.innerHTML = '<h1>Staff</h1><div id="table"></div>';
const table = new Tabulator('#table', {
  data: staff,
  height: 320,
  layout: 'fitColumns',
  columns: [
    { title: 'Name', field: 'name', headerFilter: 'input' },
    { title: 'Team', field: 'team', editor: 'input' },
    { title: 'Salary', field: 'salary', sorter: 'number' },
  ],
});

window.state = () => ({
  sort: table.getSorters().map(({ field, dir }) => `${field} ${dir}`),
  rows: table.getDataCount('active'),
  edited: table.getEditedCells().map((cell) => `${cell.getData().name}: ${cell.getValue()}`),
});
