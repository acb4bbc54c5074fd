// Package pool owns browser processes and the sessions that use them. Start
// from [DefaultConfig].
//
// The session with the zero [Key] has a browser to itself, with the user's profile.
// Every other session is an isolated context in one of the pool's browsers.
//
// # Files
//
//	pool.go      Config, the Pool, and its queue for room
//	registry.go  sessions by name: their turns, their end and their expiry
//	session.go   one session's tabs, its checkpoint, and news of a crash
//	state.go     what features keep in a session, and its folder
//	browsers.go  starting, sharing and retiring the pool's browsers
//	guest.go     the one connection to a person's own browser
//	maintain.go  the loop that warms, probes and shrinks
//	pace.go      holding calls back while the processors are busy
//	stats.go     counts and health
//
// # Owners and locks
//
// Pool.mu guards the registry, every pooledBrowser, the spare context, the
// counts, and a session's users and times. It is never held across a call to a
// browser. Session.gate is the turn: its holder, the caller of [Pool.Acquire],
// owns the tabs, the checkpoint and the news. Session.mu guards its states and
// folder, and may be taken under Pool.mu but not the other way round.
package pool
