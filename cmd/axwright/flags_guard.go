package main

type guardFlags struct{}

func (f *guardFlags) configure(*setup) error { return nil }
