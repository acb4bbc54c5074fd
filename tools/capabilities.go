package tools

func capabilityTools() []*tool { return []*tool{routeTool, routeListTool, unrouteTool} }

func (c *call) noteAction(*tool) {}
