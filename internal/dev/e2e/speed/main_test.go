// Package speed_test checks what makes steps fast and safe to trust: waiting
// for exactly what an action caused, and reading large pages in part. It
// asserts on replies and page state only; time is the benchmark's business.
package speed_test

import (
	"os"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

type args = browsertest.Args

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }
