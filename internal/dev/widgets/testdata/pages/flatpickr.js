import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

root.innerHTML = '<h1>Book a room</h1><label for="arrival">Arrival</label> <input id="arrival">';
const picker = flatpickr('#arrival', { defaultDate: '2024-03-10' });

window.state = () => picker.selectedDates.map((date) => date.toDateString());
