// Package shell makes each tool a command. A session is one background process
// with its own flags, browser and socket. That process parses the line, runs it
// and words the output, so that a caller needs next to nothing.
//
// # Files
//
//	catalog.go   the commands, from the tools' signatures; their help
//	parse.go     a line as a tool call, and the server's flags among it
//	output.go    a result as text or JSON, and its exit code
//	client.go    sending a line; starting its session
//	keeper.go    the background process: what it accepts, and when it ends
//	sessions.go  the running sessions
//	skill.go     the guide for agents
//	wire/        a session's files, and the messages on its socket
//	fastpath/    the caller that runs before main
//
// # Locks
//
// A file lock in the sockets' folder is held while a session is started.
// Keeper.mu guards the count of running commands and the decision to end.
package shell
