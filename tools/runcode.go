package tools

func scriptTools() []*tool { return nil }
