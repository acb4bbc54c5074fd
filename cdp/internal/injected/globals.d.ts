// injected.go declares these constants around the modules.

/** The secret name of the events between the hook and the isolated world. */
declare const CHANNEL: string;
/** The longest timer that is waited for, in milliseconds. */
declare const SETTLE_LIMIT: number;
/** The attribute that getByTestId reads. */
declare const TEST_ID: string;
/** The events that make an element clickable, unless it has as many listeners as a framework's root. */
declare const PRESS_EVENTS: string[];
declare const DELEGATE_LISTENERS: number;
/** The schemes of addresses that no other application opens. */
declare const BROWSER_SCHEMES: string[];
/** The code of the key that tests whether input arrives. */
declare const PROBE_KEY: number;
/** The origin of Chrome's PDF viewer. */
declare const PDF_VIEWER: string;

/** Something that an action has started and that has not ended, as the hook reports it. Times are by `performance.now()`. */
interface PendingWork {
  /** A task runs as soon as it can, an idle callback perhaps seconds later. An exchange is with a WebSocket or a worker. */
  kind: 'request' | 'task' | 'frame' | 'idle' | 'timer' | 'exchange';
  label: string;
  began: number;
  delay: number;
  /** The call sites that set the timer, or sent the exchange's messages. */
  sites: number[];
  /** Those of the timers and messages that led to it. */
  via: number[];
  /** The timer's callback looks as if it will change the page. */
  acts?: boolean;
  /** The timer has fired before, or the frame is one of a scripted animation's. */
  again?: boolean;
  asked?: number;
  firstHeard?: number;
  lastHeard?: number;
  typed?: boolean;
  hover?: boolean;
  answering?: boolean;
  looping?: boolean;
}
