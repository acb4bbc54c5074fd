package cdp

import (
	"context"
	"fmt"
)

// Vitals are the Web Vitals of a tab's top document, since it loaded.
type Vitals struct {
	// Metrics has, by name, those of LCP, CLS, INP, FCP and TTFB that have a value yet.
	Metrics map[string]Metric
	// Loading says that the page has not finished loading, and Dropped that the
	// browser has not kept every entry. Either way the real values may be higher.
	Loading, Dropped bool
}

// Metric is a time in milliseconds, or for CLS a score.
type Metric struct {
	Value float64
	// Below says that the real value is only known to be under Value.
	Below    bool
	Phases   []Phase
	Elements []Culprit
}

// Phase is a part of a Metric's time, in milliseconds.
type Phase struct {
	Name string
	Time float64
}

// Vitals waits for the page to load, and measures it. What the selectors in
// mayShift match does not count towards CLS.
func (p *Page) Vitals(ctx context.Context, mayShift []string) (v Vitals, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		top, err := p.refresh(ctx, forQuery)
		if err != nil {
			return err
		}
		var ids []localID
		for _, target := range mayShift {
			found, err := p.allMatches(ctx, top, target)
			if err != nil {
				return err
			}
			if len(found.ids) > 0 && found.doc != top {
				return fmt.Errorf("%s is in a frame, whose shifts never count. Leave it out", quoted(target))
			}
			ids = append(ids, found.ids...)
		}
		if err := top.script.LoadOnDemand(ctx); err != nil {
			return err
		}
		measured, err := top.script.Vitals(p.b.cfg.ActionTimeout, ids).Do(ctx)
		if err != nil {
			return err
		}
		v = Vitals{Metrics: map[string]Metric{}, Loading: measured.Loading, Dropped: measured.Dropped}
		for _, m := range measured.Metrics {
			metric := Metric{Value: m.Value, Below: m.Below}
			for _, phase := range m.Phases {
				metric.Phases = append(metric.Phases, Phase(phase))
			}
			for _, cause := range m.Causes {
				label := "an element that has gone"
				if cause.ID != 0 {
					label = p.label(ctx, &element{doc: top, id: cause.ID})
				}
				metric.Elements = append(metric.Elements, Culprit{label, cause.Detail})
			}
			v.Metrics[m.Name] = metric
		}
		return nil
	})
	return v, err
}
