package storagestate

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/axwright/axwright/internal/plainjson"
)

// Database is one IndexedDB database.
type Database struct {
	Name    string  `json:"name"`
	Version uint64  `json:"version"`
	Stores  []Store `json:"stores"`
}

// KeyPath says where in a value its key is, if it is there.
type KeyPath struct {
	Path  *string  `json:"keyPath,omitempty"`
	Paths []string `json:"keyPathArray,omitempty"`
}

// Store is an object store.
type Store struct {
	Name          string `json:"name"`
	AutoIncrement bool   `json:"autoIncrement"`
	KeyPath
	Records []Record `json:"records"`
	Indexes []Index  `json:"indexes"`
}

// Index is an index of an object store.
type Index struct {
	Name string `json:"name"`
	KeyPath
	MultiEntry bool `json:"multiEntry"`
	Unique     bool `json:"unique"`
}

// Record has its key and its value either as plain JSON, or encoded where JSON would lose something.
type Record struct {
	Key          json.RawMessage `json:"key,omitempty"`
	KeyEncoded   json.RawMessage `json:"keyEncoded,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	ValueEncoded json.RawMessage `json:"valueEncoded,omitempty"`
}

func cloneDatabases(databases []Database) []Database {
	databases = slices.Clone(databases)
	for i, d := range databases {
		databases[i].Stores = slices.Clone(d.Stores)
		for j, s := range d.Stores {
			databases[i].Stores[j].Records = slices.Clone(s.Records)
		}
	}
	return databases
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// rewrite changes each string in the records, in place.
func (d Database) rewrite(change func(entry, text string) string) {
	inString := func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // it is part of valid JSON
		changed := change(d.Name, text)
		if changed == text {
			return literal
		}
		var quoted bytes.Buffer
		_ = plainjson.Write(&quoted, changed, "") // a string
		return bytes.TrimSpace(quoted.Bytes())
	}
	for _, s := range d.Stores {
		for i := range s.Records {
			r := &s.Records[i]
			for _, part := range []*json.RawMessage{&r.Key, &r.KeyEncoded, &r.Value, &r.ValueEncoded} {
				*part = jsonString.ReplaceAllFunc(*part, inString)
			}
		}
	}
}
