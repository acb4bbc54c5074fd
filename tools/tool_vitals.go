package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
)

// vital is a metric with the limits of its ratings.
type vital struct {
	name       string
	good, poor float64
	missing    string // why it may have no value
}

const notPainted = "nothing has been painted"

var vitals = []vital{
	{"LCP", 2500, 4000, "no text or image was painted before the first input"},
	{"CLS", 0.1, 0.25, notPainted},
	{"INP", 200, 500, "no click or key press has led to a paint yet"},
	{"FCP", 1800, 3000, notPainted},
	{"TTFB", 800, 1800, "no server sent this page"},
}

func (v vital) amount(value float64) string {
	if v.name == "CLS" {
		return fmt.Sprintf("%.4g", value)
	}
	return fmt.Sprintf("%.0f ms", value)
}

func (v vital) figure(m cdp.Metric) string {
	if m.Below {
		return v.name + " under " + v.amount(m.Value)
	}
	return v.name + " " + v.amount(m.Value)
}

// entry has a metric's value, a remark on it, and its causes.
func (v vital) entry(m cdp.Metric, remark string) string {
	text := fmt.Sprintf("- %s (%s)", v.figure(m), remark)
	var phases []string
	for _, phase := range m.Phases {
		phases = append(phases, fmt.Sprintf("%s %.0f", phase.Name, phase.Time))
	}
	if phases != nil {
		text += ": " + strings.Join(phases, " + ")
	}
	for _, el := range m.Elements {
		text += "\n  - " + culpritText(el)
	}
	return text
}

func (v vital) rating(value float64) string {
	switch {
	case value <= v.good:
		return "good"
	case value <= v.poor:
		return "needs improvement"
	}
	return "poor"
}

const (
	stillLoading   = "The page is still loading, so these may rise."
	entriesDropped = "The browser did not keep every shift or slow event, so CLS and INP may be higher. Measure once straight after loading, and it keeps more."
)

var vitalsTool = define(spec{
	name: "browser_vitals", title: "Web Vitals", effect: reads, capability: capDevtools,
	description: "LCP, CLS, INP, FCP and TTFB since the page loaded, with their phases and elements.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, _ *struct{}) error {
	measured, err := p.Vitals(ctx, nil)
	if err != nil {
		return err
	}
	for _, v := range vitals {
		if m, ok := measured.Metrics[v.name]; ok {
			c.resultf("%s", v.entry(m, v.rating(m.Value)))
		} else {
			c.resultf("- %s: %s", v.name, v.missing)
		}
	}
	if measured.Loading {
		c.resultf(stillLoading)
	}
	if measured.Dropped {
		c.resultf(entriesDropped)
	}
	return nil
}))

type verifyVitalsArgs struct {
	LCP      *float64 `arg:"lcp" min:"0" help:"Most milliseconds, as for inp, fcp and ttfb"`
	CLS      *float64 `arg:"cls" min:"0"`
	INP      *float64 `arg:"inp" min:"0"`
	FCP      *float64 `arg:"fcp" min:"0"`
	TTFB     *float64 `arg:"ttfb" min:"0"`
	MayShift []string `arg:"mayShift" help:"Selectors of what may move without counting towards cls"`
}

func (a *verifyVitalsArgs) check(*Executor) error {
	for _, text := range a.MayShift {
		if err := checkSelector("mayShift", text); err != nil {
			return err
		}
	}
	return nil
}

// judge returns the figures that keep to their limits, and entries for those that do not.
func (a *verifyVitalsArgs) judge(measured cdp.Vitals) (held, faults []string) {
	limits := []*float64{a.LCP, a.CLS, a.INP, a.FCP, a.TTFB}
	given := slices.ContainsFunc(limits, func(limit *float64) bool { return limit != nil })
	for i, v := range vitals {
		m, ok := measured.Metrics[v.name]
		limit := limits[i]
		if !given && (ok || v.name != "INP") {
			limit = &v.good
		}
		switch {
		case limit == nil:
		case !ok:
			faults = append(faults, fmt.Sprintf("- %s has no value: %s", v.name, v.missing))
		case m.Value > *limit && m.Below:
			faults = append(faults, v.entry(m, "not known to be within "+v.amount(*limit)+"; measure once before the input too"))
		case m.Value > *limit:
			faults = append(faults, v.entry(m, "the limit is "+v.amount(*limit)))
		case v.name == "LCP" && measured.Loading:
			faults = append(faults, v.entry(m, "not final, as the page is still loading"))
		default:
			held = append(held, v.figure(m))
		}
	}
	return held, faults
}

var verifyVitalsTool = define(spec{
	name: "browser_verify_vitals", title: "Verify Web Vitals", effect: reads, capability: capTesting, verifies: true, export: exporting.byHand,
	description: "Check the Web Vitals against the limits given. With none, all must be good.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *verifyVitalsArgs) error {
	measured, err := p.Vitals(ctx, a.MayShift)
	if err != nil {
		return err
	}
	held, faults := a.judge(measured)
	if faults != nil {
		return errors.New("the page's vitals are not within their limits:\n" + strings.Join(faults, "\n"))
	}
	c.resultf("Verified: %s.", strings.Join(held, ", "))
	if measured.Dropped {
		c.resultf(entriesDropped)
	}
	return nil
}))
