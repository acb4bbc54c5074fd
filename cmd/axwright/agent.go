package main

type healFlags struct{}

type agentCommand struct{}
