// Package cdp drives a browser over the DevTools protocol: it tracks tabs and
// frames, keeps their accessibility trees, and performs actions. Start from
// [DefaultConfig] and [Start].
//
// # Files
//
//	browser*    the connection, its contexts, tabs and workers, events and their subscribers
//	page*       a tab: sessions, frames, navigation, dialogs, console, checks, source maps, profiles
//	action*     input, settling, and the verdict on it
//	locator*    from a ref, selector or description to an element, and back
//	snapshot_*  each document's kept tree, and the view built from them
//	network_*   the request log, routes and the origin policy
//	storage*    cookies, web storage and checkpoints
//	recorder*   what a person does, as acts with locators
//	media_*     screenshots, video, PDF and overlays
//	person_*    the bar and picker in the window, and what a person does there
//
// To listen to Chrome, write one file whose init calls listen, and as needed
// onSetUp, onBinding and awaitAlso. kept holds its state for a tab, and
// Context.emit tells the subscribers. media_screencast.go and
// browser_passwords.go are examples. To add an action, give Page.perform a
// function that ends its input with sendLast, or with send and settle.
//
// # Owners
//
// A [Page]'s state belongs to its frameTree, networkLog, consoleLog, modalState,
// inputState and snapshotter. An action is one run of perform, and alone knows
// whether its input was delivered. A [SessionState] outlives browsers.
//
// # Locks
//
// Browser.mu guards all that events change. Handlers run under it in wire order,
// and never wait; waiters check a predicate on that state. inputState,
// snapshotter, trees and refs belong to the one call that runs in a [Context] at
// a time. document.mu guards node ids, as frames are read at once, and
// SessionState.mu the secrets, and clipboard.mu what browsers may share.
package cdp
