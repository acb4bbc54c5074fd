import Sortable from 'sortablejs';

root.innerHTML = `<style>li { padding: 12px; border: 1px solid #ccc } ul { list-style: none; padding: 0 }</style>
  <h1>Board</h1>
  <h2>To do</h2>
  <ul id="todo">
    <li data-id="design">Design</li><li data-id="build">Build</li><li data-id="review">Review</li>
  </ul>
  <h2>Done</h2>
  <ul id="done"><li data-id="plan">Plan</li></ul>`;
const [todo, done] = ['#todo', '#done'].map((list) =>
  Sortable.create(document.querySelector(list), { group: 'board', animation: 150 }));

// Which side of a card a drop on its centre falls on is the library's choice.
window.state = () => ({ todo: todo.toArray(), done: done.toArray().sort() });
