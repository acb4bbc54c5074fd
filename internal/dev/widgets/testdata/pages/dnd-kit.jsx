import { closestCenter, DndContext, KeyboardSensor, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
import {
  arrayMove, SortableContext, sortableKeyboardCoordinates, useSortable, verticalListSortingStrategy,
} from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Track({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { transform: CSS.Transform.toString(transform), transition, padding: 12, border: '1px solid #ccc' };
  return <div ref={setNodeRef} style={style} {...attributes} {...listeners}>{id}</div>;
}

function Playlist() {
  const [tracks, setTracks] = useState(['Overture', 'Nocturne', 'Waltz', 'Finale']);
  const sensors = useSensors(
    useSensor(PointerSensor, { activationConstraint: { distance: 8 } }),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  const reorder = ({ active, over }) => {
    if (over) setTracks(arrayMove(tracks, tracks.indexOf(active.id), tracks.indexOf(over.id)));
  };
  window.state = () => tracks;
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={reorder}>
      <h1>Playlist</h1>
      <SortableContext items={tracks} strategy={verticalListSortingStrategy}>
        {tracks.map((id) => <Track key={id} id={id} />)}
      </SortableContext>
    </DndContext>
  );
}

createRoot(root).render(<Playlist />);
