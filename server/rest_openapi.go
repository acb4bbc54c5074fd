package server

import (
	_ "embed"
	"net/http"
	"strings"
)

//go:embed openapi.json
var openAPIDocument string

func (s *service) openAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = strings.NewReplacer(`"{{version}}"`, string(encode(s.cfg.Version))).WriteString(w, openAPIDocument) // the caller may have gone
}
