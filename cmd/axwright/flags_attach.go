package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"
)

// attachFlag is a switch that may have a value: "" for off, usualProfiles, or a folder.
type attachFlag string

const usualProfiles attachFlag = "true"

func (*attachFlag) IsBool() bool { return true }

func (a *attachFlag) Decode(ctx *kong.DecodeContext) error {
	value := string(usualProfiles)
	if ctx.Scan.Peek().Type == kong.FlagValueToken {
		value = fmt.Sprint(ctx.Scan.Pop().Value)
	}
	switch value {
	case "":
		return errors.New("give a profile folder after the =, or leave the = out")
	case "false":
		*a = ""
	case string(usualProfiles):
		*a = usualProfiles
	default:
		*a = attachFlag(kong.ExpandPath(value)) // a shell leaves a ~ after = alone
	}
	return nil
}

func (a *attachFlag) profile() string {
	if *a == usualProfiles {
		return ""
	}
	return string(*a)
}

// checkAttach refuses the settings that a person's running browser cannot take.
func (f *flags) checkAttach() error {
	for _, other := range []struct {
		name string
		set  bool
	}{
		{"--cdp-endpoint", f.CDPEndpoint != ""}, {"--isolated", f.Isolated}, {"--user-data-dir", f.UserDataDir != ""},
		{"--proxy-server", f.ProxyServer != ""}, {"clientCertificates", len(f.sources.File.Certificates) > 0},
	} {
		if f.Attach != "" && other.set {
			return fmt.Errorf("--attach uses a running browser as it is, so %s cannot apply. Leave one of them out", other.name)
		}
	}
	return nil
}
