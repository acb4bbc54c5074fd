package tools

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/axwright/axwright/internal/scenario"
)

func scenarioSchema(t *testing.T) []byte {
	schema, err := scenario.Schema(New(Config{}, nil).Checker().Tools)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestReferenceScenarioSchema(t *testing.T) {
	const path = "../docs/scenario.schema.json"
	want := scenarioSchema(t)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v). Run: make docs", path, err)
	}
}

func TestScenarioSchemaJudgesFiles(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(scenarioSchema(t)))
	must(err)
	compiler := jsonschema.NewCompiler()
	must(compiler.AddResource("scenario.json", document))
	schema, err := compiler.Compile("scenario.json")
	must(err)
	validate := func(source []byte) error {
		converted, err := yaml.YAMLToJSON(source)
		must(err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
		must(err)
		return schema.Validate(value)
	}
	examples, err := filepath.Glob("../examples/*/*-task.yaml")
	must(err)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, path := range examples {
		source, err := os.ReadFile(path)
		must(err)
		if validate(source) != nil {
			t.Errorf("%s: %v", path, validate(source))
		}
	}
	must(validate([]byte(`steps: [{resize: {width: "${w}", height: 5}}]`)))
	for source := range strings.SplitSeq("name: x|steps: [clik: a]|steps: [click]|steps: [click: {target: a, buton: left}]|steps: [resize: {width: wide, height: 5}]", "|") {
		if validate([]byte(source)) == nil {
			t.Errorf("%s is valid", source)
		}
	}
}
