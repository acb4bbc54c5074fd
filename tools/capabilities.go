package tools

import (
	"slices"

	"github.com/axwright/axwright/cdp"
)

// The optional groups of tools.
const (
	capVision   = "vision"
	capPDF      = "pdf"
	capNetwork  = "network"
	capStorage  = "storage"
	capDevtools = "devtools"
	capTesting  = "testing"
)

func capabilityTools() []*tool {
	return slices.Concat([]*tool{
		mouseMoveTool, mouseClickTool, mouseDragTool, mouseDownTool, mouseUpTool, mouseWheelTool,
		pdfTool,
		routeTool, routeListTool, unrouteTool, networkStateTool,
		cookieListTool, cookieGetTool, cookieSetTool, cookieDeleteTool, cookieClearTool,
	}, webStorage(cdp.LocalStorage).tools(), webStorage(cdp.SessionStorage).tools(), []*tool{
		saveStateTool, loadStateTool,
		highlightTool, hideHighlightTool,
		locateTool, verifyElementTool, verifyTextTool, verifyListTool, verifyValueTool, verifyRequestTool,
	})
}
