package main

type storageFlags struct{}

func (f *storageFlags) configure(*setup) error { return nil }
