import {
  Autocomplete, Button, Checkbox, Dialog, DialogActions, DialogContent, DialogTitle, FormControlLabel, MenuItem,
  Snackbar, TextField,
} from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const people = ['Ada Berg', 'Lena Costa', 'Omar Novak', 'Rosa Novak'];

function Members() {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState({ person: null, role: 'Viewer', notify: false });
  const [sent, setSent] = useState(null);
  const edit = (change) => setDraft({ ...draft, ...change });
  window.state = () => sent;
  return (
    <>
      <h1>Members</h1>
      <Button onClick={() => setOpen(true)}>Invite</Button>
      <Dialog open={open} onClose={() => setOpen(false)} fullWidth>
        <DialogTitle>Invite a member</DialogTitle>
        <DialogContent>
          <Autocomplete
            options={people}
            value={draft.person}
            onChange={(_, person) => edit({ person })}
            renderInput={(params) => <TextField {...params} label="Person" margin="normal" />}
          />
          <TextField select fullWidth label="Role" value={draft.role} onChange={(e) => edit({ role: e.target.value })}>
            {['Viewer', 'Editor', 'Owner'].map((role) => <MenuItem key={role} value={role}>{role}</MenuItem>)}
          </TextField>
          <FormControlLabel
            label="Notify by email"
            control={<Checkbox checked={draft.notify} onChange={(_, notify) => edit({ notify })} />}
          />
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Cancel</Button>
          <Button onClick={() => { setSent(draft); setOpen(false); }}>Send</Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={sent !== null} message={`Invited ${sent?.person}`} />
    </>
  );
}

createRoot(root).render(<Members />);
