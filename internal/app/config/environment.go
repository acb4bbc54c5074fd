package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
)

const (
	playwrightPrefix = "PLAYWRIGHT_MCP_"
	// languageVariable is set by Playwright's ports to other languages.
	languageVariable = "PW_LANG_NAME"
)

// PlaywrightVariable returns Playwright MCP's variable for a flag.
func PlaywrightVariable(flag string) string {
	switch flag {
	case "cdp-header":
		flag = "cdp-headers"
	case "secrets":
		flag = "secrets-file"
	}
	return playwrightPrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// readEnvironment sets the flags of the selected command. An empty variable
// counts as unset, and a flag's own variables come before Playwright MCP's.
func (s *Sources) readEnvironment(selected []*kong.Flag) error {
	values := map[string]string{}
	for _, entry := range s.Environ {
		if name, value, _ := strings.Cut(entry, "="); strings.TrimSpace(value) != "" {
			values[name] = strings.TrimSpace(value)
		}
	}
	for _, flag := range selected {
		if len(flag.Envs) == 0 {
			continue
		}
		names := append(slices.Clone(flag.Envs), PlaywrightVariable(flag.Name))
		i := slices.IndexFunc(names, func(name string) bool { return values[name] != "" })
		if i < 0 {
			continue
		}
		name, value := flag.Name, values[names[i]]
		if on, ok := parseBool(value); ok && name == "sandbox" {
			name, value = sandboxFlag(on), "true"
		}
		if err := s.offer(name, setting{split(flag, value), FromEnvironment, names[i]}); err != nil {
			return err
		}
	}
	if language := strings.ToLower(values[languageVariable]); slices.Contains([]string{"python", "java", "csharp"}, language) {
		if err := s.offer("codegen", setting{[]string{language}, fromTool, languageVariable}); err != nil {
			return err
		}
	}
	return s.checkUnread(values)
}

// checkUnread warns of the variables, ours and Playwright MCP's, that stand for no flag.
func (s *Sources) checkUnread(values map[string]string) error {
	for name, flag := range s.flags {
		for _, variable := range append([]string{PlaywrightVariable(name)}, flag.Envs...) {
			delete(values, variable)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case name == playwrightPrefix+"WEBMCP":
			on, ok := parseBool(values[name])
			if !ok {
				return fmt.Errorf("%s: must be true or false", name)
			}
			if err := s.offer("no-webmcp", setting{[]string{strconv.FormatBool(!on)}, FromEnvironment, name}); err != nil {
				return err
			}
		case strings.HasPrefix(name, playwrightPrefix+"EXTENSION"):
			s.warnf("%s has no effect: %s", name, NoExtension)
		case strings.HasPrefix(name, playwrightPrefix), strings.HasPrefix(name, s.prefix+"_") && !strings.HasPrefix(name, s.prefix+"_TEST_"):
			s.warnf("%s has no effect: it stands for no flag in axwright serve --help", name)
		}
	}
	return nil
}
