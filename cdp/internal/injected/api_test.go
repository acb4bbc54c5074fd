package injected

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestGoAndTheScriptHaveTheSameEntries(t *testing.T) {
	world, _ := assembled()
	// How many arguments each takes; -1 for any number of nodes.
	script := map[string]int{}
	destructuring := regexp.MustCompile(`\{.*?\}`)
	for _, m := range regexp.MustCompile(`(?m)^api\.(\w+) = (?:async )?(?:\((.*?)\) =>)?`).FindAllStringSubmatch(world+onDemand(), -1) {
		if _, twice := script[m[1]]; twice {
			t.Errorf("the script sets api.%s twice", m[1])
		}
		script[m[1]] = len(strings.Fields(destructuring.ReplaceAllString(m[2], "_")))
		if strings.HasPrefix(m[2], "...") {
			script[m[1]] = -1
		}
	}

	client := map[string]int{"adopt": -1, "adoptClosedRoots": -1, "adoptListeners": -1, "sweep": 0}
	for _, method := range reflect.ValueOf(&Client{}).Methods() {
		kind := method.Type()
		if !strings.HasPrefix(kind.Out(0).Name(), "Call[") {
			continue
		}
		var args []reflect.Value
		for in := range kind.Ins() {
			args = append(args, reflect.Zero(in))
		}
		made := method.Call(args)[0]
		client[made.FieldByName("entry").String()] = made.FieldByName("args").Len()
	}

	for entry, want := range script {
		if got, ok := client[entry]; !ok || got != want {
			t.Errorf("api.%s takes %d arguments, and no method in api.go calls it so", entry, want)
		}
	}
	for entry := range client {
		if _, ok := script[entry]; !ok {
			t.Errorf("api.go calls api.%s, which no module sets", entry)
		}
	}
}
