// Package deploytest checks what is shipped: the release archives, the image's
// files, and everything in deploy/, examples/ci and .github. Its tests need
// Linux and the build tag "deploy". The Makefile's test-release, test-image and
// test-deploy install their tools and run them.
package deploytest
