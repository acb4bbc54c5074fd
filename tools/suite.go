package tools

// Suite is the skills and existing tests that are offered as tools.
type Suite struct{}

func suiteTools(Config) []*tool { return nil }
