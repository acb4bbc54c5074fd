package tools

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/axwright/axwright/tools/internal/args"
)

func TestEveryDefaultFitsItsSchema(t *testing.T) {
	for _, tool := range all() {
		var schema jsonschema.Schema
		err := json.Unmarshal(args.Schema(tool.params), &schema)
		if err == nil {
			_, err = schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
		}
		if err != nil {
			t.Errorf("%s: %v", tool.name, err)
		}
	}
}
