import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const panel = { background: 'white', border: '1px solid #ccc', padding: 12 };

function File() {
  const [file, setFile] = useState({ name: 'Budget', folder: 'Inbox' });
  const [renaming, setRenaming] = useState(false);
  const rename = (event) => {
    event.preventDefault();
    setFile({ ...file, name: new FormData(event.target).get('name') });
    setRenaming(false);
  };
  window.state = () => file;
  return (
    <>
      <h1>{`${file.folder} / ${file.name}`}</h1>
      <Menu.Root>
        <Menu.Trigger>Actions</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={panel}>
            <Menu.Item onSelect={() => setRenaming(true)}>Rename</Menu.Item>
            <Menu.Item disabled>Share</Menu.Item>
            <Menu.Sub>
              <Menu.SubTrigger>Move to</Menu.SubTrigger>
              <Menu.Portal>
                <Menu.SubContent style={panel}>
                  {['Drafts', 'Archive'].map((folder) => (
                    <Menu.Item key={folder} onSelect={() => setFile({ ...file, folder })}>{folder}</Menu.Item>
                  ))}
                </Menu.SubContent>
              </Menu.Portal>
            </Menu.Sub>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Dialog.Root open={renaming} onOpenChange={setRenaming}>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0006' }} />
          <Dialog.Content style={{ ...panel, position: 'fixed', top: '30%', left: '35%' }}>
            <Dialog.Title>Rename file</Dialog.Title>
            <Dialog.Description>Links to the file keep working.</Dialog.Description>
            <form onSubmit={rename}>
              <label>New name <input name="name" defaultValue={file.name} /></label>
              <button>Save</button>
            </form>
            <Dialog.Close>Cancel</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

createRoot(root).render(<File />);
