package main

import (
	"context"
	"os"

	"github.com/axwright/axwright/server"
)

type serviceFlags struct{}

func (f *serviceFlags) configure(*setup) error { return nil }

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, s *setup) error {
	executor, _ := s.start()
	return server.ServeStdio(ctx, s.server, executor, os.Stdin, os.Stdout)
}
