package model

import "testing"

func TestOnlyOpenAIStartsWithResponses(t *testing.T) {
	for address, want := range map[string]bool{
		providers[OpenAI].baseURL: true, "https://EU.api.openai.com:443/v1/": true,
		"http://localhost:11434/v1": false, "https://api.openai.com.example/v1": false, "https://gateway.example/api.openai.com": false,
	} {
		if dialectAt(address).responses != want {
			t.Errorf("%s: responses is %v", address, !want)
		}
	}
}
