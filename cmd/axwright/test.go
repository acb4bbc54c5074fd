package main

type macroFlags struct{}

func (f *macroFlags) configure(*setup) error { return nil }

type testCommand struct{ healFlags }
