package main

type suiteFlags struct{}

func (f *suiteFlags) configure(*setup) error { return nil }
