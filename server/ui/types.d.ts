// What the server sends and takes. The Go types are in ../live*.go.

interface ServerState {
  run: string;
  healthy: boolean;
  pool: { Sessions: number; MaxSessions: number; Queued: number; Browsers: number; MaxBrowsers: number; BrowserMemory: number; Crashes: number };
  sessions: Session[];
}

interface Session {
  name: string;
  url: string;
  title: string;
  tabs: number;
  busy: boolean;
  takenOver: boolean;
  asking: boolean;
  idleMs: number;
}

/** The events of /ui/watch. */
interface StreamEvents {
  viewer: string;
  status: Status;
  scene: Scene;
  frame: Frame;
  call: Call;
  beat: true;
  ended: true;
  revoked: true;
}

type StreamEvent = { [K in keyof StreamEvents]: { event: K; data: StreamEvents[K] } }[keyof StreamEvents];

interface Status {
  driving?: boolean;
  takenOver?: boolean;
  recording?: boolean;
  ask?: { id: number; message: string; annotate: boolean; notes?: { element: string; note: string }[] } | null;
}

interface Scene {
  url: string;
  tabs?: Tab[];
  back?: boolean;
  forward?: boolean;
  loading?: boolean;
  crashed?: boolean;
  dialog?: string;
  message?: string;
  default?: string;
  choosing?: boolean;
  multiple?: boolean;
  picker?: Picker;
  copied?: string;
}

interface Tab { id: string; title: string; url: string; current: boolean }
interface Picker { type: string; value: string; options?: { index: number; label: string; group?: string; disabled?: boolean }[] }
interface Frame { jpeg: string; width: number; height: number }
interface Call { id: string; label: string; state: 'running' | 'ok' | 'failed'; ms: number; reply: string }

/** In the page's CSS pixels. */
interface Point { x: number; y: number }

interface Input extends Partial<Point> {
  kind: string;
  text?: string;
  deltaX?: number;
  deltaY?: number;
  button?: string;
  buttons?: number;
  clicks?: number;
  modifiers?: number;
}
