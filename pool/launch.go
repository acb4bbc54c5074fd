package pool

import "github.com/axwright/axwright/cdp/launch"

// Launch returns the options with which the pool gets its browsers.
func (p *Pool) Launch() launch.Options { return p.cfg.Browser.Launch }
