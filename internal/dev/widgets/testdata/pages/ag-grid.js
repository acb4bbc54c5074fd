import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { staff } from '../staff.js';

ModuleRegistry.registerModules([AllCommunityModule]);
root.innerHTML = '<h1>Staff</h1><div id="grid" style="height: 420px"></div>';
const grid = createGrid(document.querySelector('#grid'), {
  rowData: structuredClone(staff),
  rowSelection: { mode: 'multiRow' },
  columnDefs: [{ field: 'name' }, { field: 'team' }, { field: 'salary', editable: true }],
});

window.state = () => ({
  selected: grid.getSelectedRows().map(({ name, salary }) => ({ name, salary })),
  rows: grid.getDisplayedRowCount(),
});
