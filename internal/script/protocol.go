package script

import (
	"encoding/json"
	"errors"
	"fmt"
)

type commandArgs struct {
	Session string          `json:"session"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

// protocolTools are those whose work a CDP session can do, so it needs them all.
const protocolTools = `evaluate snapshot read click type hover drag resize emulate_media reload take_screenshot pdf_save console_messages
	network_requests network_request network_state_set route cookie_list cookie_set cookie_delete cookie_clear`

// format calls a method of an Intl object in the browser, which has the locale data that the engine lacks.
const format = `([type, setUp, method, args]) => {
	try {
		const values = args.map(({ date, number, bigint, value }) => date ? new Date(+date) : number ? +number : bigint ? BigInt(bigint) : value);
		if (type === 'Intl') return { value: Intl[method](...values) };
		if (!type) return { value: values.shift()[/^(toLocale\w+|localeCompare)$/.exec(method)[0]](...values) };
		const value = new Intl[type](...setUp.map((given) => given ?? undefined))[/^(format\w*|select\w*|compare|of|segment|resolvedOptions)$/.exec(method)[0]](...values);
		return { value: method === 'segment' ? [...value] : value };
	} catch ({ name, message }) {
		return { name, message };
	}
}`

func protocolOperations() map[string]operation {
	return map[string]operation{
		"attach": onPage(protocolTools, func(a *asking, _ none) (any, error) {
			s, err := a.subscription.Attach(a.ctx, a.tab)
			if err != nil {
				return nil, err
			}
			a.mu.Lock()
			defer a.mu.Unlock()
			a.things.sessions[s.ID()] = s
			return s.ID(), nil
		}),
		"command": onPage(protocolTools, func(a *asking, args commandArgs) (any, error) {
			s, ok := lookUp(a.Engine, a.things.sessions, args.Session, false)
			if !ok {
				return nil, errors.New("the CDP session has been detached")
			}
			defer a.tab.NotePasswords(a.ctx)
			result, err := s.Send(a.ctx, args.Method, args.Params)
			if len(result) > maxFile {
				return nil, fmt.Errorf("the result is over %d MB", maxFile>>20)
			}
			return result, err
		}),
		"detach": anyTime(onContext("", func(a *asking, args commandArgs) (any, error) {
			if s, ok := lookUp(a.Engine, a.things.sessions, args.Session, true); ok {
				s.Detach()
			}
			return nil, nil
		})),
		"version": anyTime(onContext("", func(a *asking, _ none) (any, error) { return a.tabs.BrowserVersion(a.ctx) })),
		"format": anyTime(onContext("", func(a *asking, args commandArgs) (any, error) {
			p := a.tabs.Current()
			if p == nil {
				return nil, errors.New("the browser does the formatting, so it needs an open tab")
			}
			return p.Compute(a.ctx, format, args.Params)
		})),
	}
}
