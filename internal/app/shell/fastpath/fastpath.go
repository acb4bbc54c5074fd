// Package fastpath runs a command in its running session and exits, before the
// program's dependencies are initialised. Import it for that effect.
//
// Go initialises, each time, the first package by import path whose imports are
// ready. This one is ready with os, on which nearly every other waits too, and
// its path sorts before theirs. Whatever it cannot finish is left to main.
package fastpath

import (
	"os"

	"github.com/axwright/axwright/internal/app/shell/wire"
)

func init() {
	args := os.Args[1:]
	command, name := wire.Scan(args)
	if command == "" || command[0] == '-' {
		return
	}
	session, err := wire.Here(name)
	if err != nil || !session.Offers(command) {
		return
	}
	if response := session.Send(wire.NewRequest(args, session)); response.Code != wire.Declined {
		os.Exit(response.Print())
	}
}
