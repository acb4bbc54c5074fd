package tools

func restTools() []*tool { return nil }
