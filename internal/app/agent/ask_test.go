package agent

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/app/model/modeltest"
)

func TestAServerThatDropsMessagesIsNoticed(t *testing.T) {
	page := strings.Repeat("- link \"Товар\" [ref=e12]\n", 700) // about 6,000 tokens
	for read, want := range map[[2]int]bool{{6000, 12000}: false, {2048, 12000}: true, {8000, 7900}: true} {
		a, _ := start(t, model.OpenAI, &pretendBrowser{page: page},
			modeltest.Say(modeltest.Reply{Calls: []modeltest.Call{{Name: click, Arguments: somewhere}}, Read: read[0]}),
			modeltest.Say(modeltest.Reply{Calls: []modeltest.Call{{Name: finish, Arguments: passed}}, Read: read[1]}))
		a.Do(t.Context(), Step{Text: "Click Add"})
		if notes := strings.Join(a.Report(t.Context(), "", "", nil).Tests[0].Notes, " "); strings.Contains(notes, "OLLAMA_CONTEXT_LENGTH") != want {
			t.Errorf("with %d tokens read: %q", read, notes)
		}
	}
}

func TestProbeSendsTheResultBack(t *testing.T) {
	a, server := start(t, model.OpenAI, &pretendBrowser{},
		modeltest.Say(modeltest.Reply{Thinking: true, Calls: []modeltest.Call{{Name: "ready", Arguments: "{}"}}}),
		modeltest.Say(modeltest.Reply{Status: 400, Text: "No tool messages here"}))
	if err := Probe(t.Context(), a.cfg.Model); err == nil || !strings.Contains(err.Error(), "No tool messages here") || len(server.Requests()[1].News) != 1 {
		t.Error(err)
	}
}
