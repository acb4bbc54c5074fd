// Package deploytest checks what is shipped: the release archives, the image's
// files, and everything in deploy/, examples/ci and .github. Its tests need
// Linux and the build tag "deploy". The Makefile's test-release, test-image and
// test-deploy install their tools and run them.
//
// The image's files are gathered by the Dockerfile's own script, and its user,
// variables and commands are read from the Dockerfile. That root is entered by
// chroot, as process 1 of a new namespace, read-only and with a 64 MB /dev/shm;
// and by pivot_root, for Chrome's sandbox. A real kube-apiserver checks the
// manifests, strictly and for Pod Security.
//
// A release is built in two clones, whose checksums must agree. The demo then
// runs from the archive and from go install, with the clones deleted.
package deploytest
