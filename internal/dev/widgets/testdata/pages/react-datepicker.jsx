import { useState } from 'react';
import DatePicker from 'react-datepicker';
import 'react-datepicker/dist/react-datepicker.css';
import { createRoot } from 'react-dom/client';

function Trip() {
  const [out, setOut] = useState(new Date(2024, 2, 10));
  const [back, setBack] = useState(new Date(2024, 2, 12));
  window.state = () => [out, back].map((date) => date?.toDateString());
  return (
    <>
      <h1>Plan a trip</h1>
      <label htmlFor="out">Departure</label> <DatePicker id="out" selected={out} onChange={setOut} />
      <label htmlFor="back">Return</label> <DatePicker id="back" selected={back} onChange={setBack} />
    </>
  );
}

createRoot(root).render(<Trip />);
