package tools

import "github.com/axwright/axwright/tools/internal/args"

// Signature describes a tool to a front end that has no use for a schema, such as a command line.
type Signature struct {
	Name, Description string
	Capability        string // "" for a tool that is always there
	Navigates         bool   // it replaces the current page
	Closes            bool   // it ends the browser
	Parameters        []Parameter
}

// Parameter is one argument of a tool.
type Parameter struct {
	Name, Help, Default string
	// Type is that of JSON Schema; for a List, that of its items.
	Type           string
	List, Required bool
	Enum           []string
	Fields         []Parameter // of an object
}

// The values of Parameter.Type other than numbers.
const (
	TypeString  = "string"
	TypeBoolean = "boolean"
	TypeObject  = "object"
)

// Signatures returns every tool of e, whether or not its capability is on.
func (e *Executor) Signatures() (all []Signature) {
	for _, t := range e.tools {
		all = append(all, Signature{
			Name: t.name, Description: t.description, Capability: t.capability,
			Navigates: t.navigates, Closes: t.closes, Parameters: parameters(t.params),
		})
	}
	return all
}

func parameters(params []args.Param) (all []Parameter) {
	for _, p := range params {
		itemType, list := p.ItemType()
		all = append(all, Parameter{
			Name: p.Name, Help: p.Help, Default: p.Default, Type: itemType, List: list, Required: p.Required, Enum: p.Enum, Fields: parameters(p.Fields),
		})
	}
	return all
}
