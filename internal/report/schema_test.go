//go:build deploy

package report

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestDeployJUnitFitsItsSchemas(t *testing.T) {
	run, plain := sample(), Test{Name: "no layer failed", Status: Failed}
	run.Tests = append(run.Tests, Test{Name: "retried", Status: Failed, Earlier: []Test{plain, run.Tests[1]}})
	var out bytes.Buffer
	if err := run.WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	// Surefire writes a file for each suite, and this version of it no timestamp.
	suite := regexp.MustCompile(`</?testsuites[^>]*>| timestamp="[^"]*"`).ReplaceAllString(out.String(), "")
	for schema, report := range map[string]string{"junit-10.xsd": out.String(), "surefire-test-report.xsd": suite} {
		validate := func(text string) ([]byte, error) {
			cmd := exec.Command("xmllint", "--nonet", "--noout", "--schema", "testdata/"+schema, "-")
			cmd.Stdin = strings.NewReader(text)
			return cmd.CombinedOutput()
		}
		if said, err := validate(report); err != nil {
			t.Errorf("%s: %v\n%s", schema, err, said)
		}
		if _, err := validate(strings.ReplaceAll(report, ` type="failure"`, "")); err == nil {
			t.Errorf("%s takes a retry without a type", schema)
		}
	}
}
