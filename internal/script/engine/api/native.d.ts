// The files here are joined, in order, into one function that takes `native`
// (see native.go) and returns `hooks`.
declare const native: {
  send(line: string): void;
  next(): string;
  setIdle(idle: boolean): void;
  startTimer(id: number, ms: number): void;
  stopTimer(id: number): void;
  encode(text: string, encoding: string): ArrayBuffer;
  decode(data: Uint8Array, encoding: string): string;
  locate(address: string, base: string): string[];
  matchesGlob(pattern: string, url: string): boolean;
  compile(code: string): [script: (page: unknown) => Promise<unknown>, source: string];
};

type Pattern = string | RegExp;
type URLPattern = Pattern | ((url: URL) => boolean);
type Callback = (...args: any[]) => any;
type HeaderMap = Record<string, string>;
/** What a script passes as options: anything, until the host has checked it. */
type Options = { timeout?: number; [option: string]: any };

/** cdp.Request */
interface LoggedRequest {
  Index: number; Method: string; URL: string; Type: string; Status: number; StatusText: string; Failure: string;
  HasBody: boolean; Done: boolean; Headers: HeaderMap | null; ResponseHeaders: HeaderMap | null;
  Frame: string; RedirectedFrom?: number; Began?: string; Duration?: number; Timing?: Record<string, number> | null;
}

/** cdp.ConsoleMessage */
interface LoggedMessage { Type: string; Text: string; URL: string; Line: number; Uncaught: boolean }

/** cdp.APIResponse */
interface Answer { url: string; status: number; statusText: string; headers: HeaderMap; body: string | null }

/** cdp.HeldRequest */
interface Held { route: number; url: string; method: string; type: string; headers: HeaderMap; body: string | null; frame: string }

/** event, in events.go */
interface Happening {
  kind: string; page: number; opener?: number; id: number; type: string; text: string; default?: string;
  download: string; failed?: boolean; request: LoggedRequest; held: Held; console: LoggedMessage; frame?: FrameInfo;
  socket: { id: string; url: string; payload: string; binary?: boolean };
  call: { name: string; args: unknown[]; frame: string };
  protocol: { session: string; method: string; params: unknown };
}

/** message, in script.go */
interface Message {
  id: number; value: any; error?: string; timeout?: boolean; unready?: boolean; event?: Happening;
  run?: { code: string; page: number; action: number; navigation: number; secrets?: string[] };
}

interface FrameInfo { id: string; parent: string; name: string; url: string; navigating?: boolean; parsed?: boolean; loaded?: boolean }
