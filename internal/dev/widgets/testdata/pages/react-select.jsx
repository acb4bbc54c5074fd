import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';

const options = ['Austria', 'Belgium', 'Denmark', 'Finland', 'Norway', 'Poland', 'Portugal', 'Spain']
  .map((label) => ({ label, value: label.toLowerCase() }));

function Shipping() {
  const [chosen, setChosen] = useState([options[0]]);
  window.state = () => chosen.map((option) => option.value);
  return (
    <>
      <h1>Shipping</h1>
      <label htmlFor="countries">Countries</label>
      <Select inputId="countries" isMulti options={options} value={chosen} onChange={setChosen} />
    </>
  );
}

createRoot(root).render(<Shipping />);
