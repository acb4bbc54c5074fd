// The Go side wraps these scripts in a function that declares the constants.

/** The secret name of the events between the hook and the isolated world. */
declare const CHANNEL: string;
/** The longest timer that is waited for, in milliseconds. */
declare const SETTLE_LIMIT: number;
/** The attribute that getByTestId reads. */
declare const TEST_ID: string;
