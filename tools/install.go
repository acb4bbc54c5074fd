package tools

func installTools() []*tool { return nil }
