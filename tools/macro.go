package tools

// Macros is the scenarios that are offered as tools.
type Macros struct{}

func macroTools(Config) []*tool { return nil }
