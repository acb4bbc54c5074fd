const first = ['Ada', 'Bruno', 'Chen', 'Dara', 'Emil', 'Farah', 'Goran', 'Hana', 'Ivo', 'Jun',
  'Kofi', 'Lena', 'Mateo', 'Nia', 'Omar', 'Priya', 'Quinn', 'Rosa', 'Sven', 'Tara'];
const last = ['Abara', 'Berg', 'Costa', 'Diaz', 'Engel', 'Fofana', 'Gupta', 'Horvat', 'Ito', 'Jansen',
  'Kim', 'Lopez', 'Meyer', 'Novak', 'Okafor', 'Petrov', 'Quist', 'Rossi', 'Sato', 'Tran',
  'Ueda', 'Vega', 'Weber', 'Young', 'Zhou'];
const teams = ['Design', 'Finance', 'Sales', 'Support'];

// 500 rows with distinct names and distinct salaries.
export const staff = Array.from({ length: 500 }, (_, i) => ({
  id: i + 1,
  name: `${first[i % 20]} ${last[Math.floor(i / 20)]}`,
  team: teams[i % 4],
  salary: 40000 + ((i * 137) % 500) * 100,
}));
