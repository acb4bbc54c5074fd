// Package tools is the browser_* contract: the tools' names, arguments and
// replies, and the one [Executor] through which every caller runs them. Start
// from [DefaultConfig].
//
// # Files
//
//	tool.go      spec, define, and all, the one list of tools
//	signature.go the tools as typed data, for the shell
//	tool_*       the tools, by subject
//	executor*    a request's way: session, policy, files, turn, observers
//	hook.go      the ordered list of what features do around each call
//	hook_*       those features, with the tools that turn them on and off
//	reply.go     Result, and the typed Reply
//	reply_*      gathering a reply, and rendering its text and code
//	export*      a recording as a Playwright test
//	advice.go    the tool or flag that helps with an error from below
//	kinds.go     the kinds of failure
//	internal/args  schemas and decoding, from a struct's tags
//
// To add a tool, declare it with define in a tool_ file, name it in all, and
// run make docs. To take part in every call, add a hook to hooks. To give an
// error of a lower package advice, add a code to internal/remedy, make the error
// with its Errorf, and word the code in remedies.
//
// # Owners
//
// A call is a request, which says who asks and holds the session, and a
// replyBuilder, which gathers the reply as data. Tools say what they did as
// steps (internal/step). All text is redacted once the reply is complete, and
// only then rendered. Nothing reads that text back.
//
// # Locks
//
// An Executor never changes after New. A call runs on one goroutine and has its
// session's turn, so it needs no lock, and nor does what it keeps in
// [pool.State]. The exceptions are viewers.mu, which the live view takes
// without a turn, asides.mu, hand.current, untoldDownloads.mu, and AuditLog.mu. A call that waits for a
// person yields its turn meanwhile.
package tools
