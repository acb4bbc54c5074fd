//go:build !linux

package main

// runAsInit has work only in a Linux container.
func runAsInit() {}
