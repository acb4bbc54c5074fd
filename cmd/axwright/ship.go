package main

type shipCommands struct{}

func version() string { return "0.1.0" }

func runAsInit() {}
