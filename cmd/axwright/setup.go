package main

import (
	"slices"

	"github.com/rs/zerolog"

	"github.com/axwright/axwright/internal/buildinfo"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

// setup is what the flags come to. A command may change it before start.
type setup struct {
	cli    *cli
	log    zerolog.Logger
	pool   pool.Config
	tools  tools.Config
	server server.Config

	closers []func()
}

// configure lets each group of flags add its share, in this order.
func (s *setup) configure() error {
	c := s.cli
	for _, configure := range []func(*setup) error{
		c.flags.configure, c.guardFlags.configure, c.storageFlags.configure, c.poolFlags.configure, fitContainer,
		c.macroFlags.configure, c.suiteFlags.configure, c.serviceFlags.configure,
	} {
		if err := configure(s); err != nil {
			return err
		}
	}
	s.pool.Log, s.server.Log, s.server.Version = s.log, s.log, buildinfo.Version()
	return s.tools.CheckPolicy()
}

// start makes the pool and its executor, which last until the program ends.
func (s *setup) start() (*tools.Executor, *pool.Pool) {
	sessions := pool.New(s.pool)
	s.onClose(sessions.Close)
	return tools.New(s.tools, sessions), sessions
}

// onClose adds something to do at the end. The last added is done first.
func (s *setup) onClose(f func()) { s.closers = append(s.closers, f) }

func (s *setup) close() {
	for _, f := range slices.Backward(s.closers) {
		f()
	}
}
