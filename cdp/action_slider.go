package cdp

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
)

const (
	// maxSliderMoves bounds the search with the pointer.
	maxSliderMoves = 8
	// nearSteps is how many arrow presses are not worth a look for a larger step.
	nearSteps = 20
	// maxSliderKeys bounds the presses for a slider that takes only arrow keys.
	maxSliderKeys = 2000
)

// number reads a field's value; it is NaN for any other text.
func number(text string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(1, math.Abs(b)) }

// setSlider gives an ARIA slider a value.
func (a *action) setSlider(ctx context.Context, f field, value string) error {
	want := number(value)
	switch {
	case math.IsNaN(want):
		return fmt.Errorf("%s takes a number, not %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	case math.IsNaN(number(f.Value)):
		return fmt.Errorf("%s does not say what its value is. Drag it, or use the arrow keys", a.page.label(ctx, f.el))
	case want < number(f.Min) || want > number(f.Max):
		return fmt.Errorf("%s goes from %v to %v, so it was not moved", a.page.label(ctx, f.el), number(f.Min), number(f.Max))
	}
	if err := a.slide(ctx, f, want, true); err != nil {
		return err
	}
	return a.confirm(ctx, f.el, func(now field) verdict {
		if nearly(number(now.Value), want) {
			return happened
		}
		return didNotHappen("%s came to %v, not to %v. Pick a value on its scale", a.page.label(ctx, now.el), number(now.Value), want)
	})
}

// slider is a slider on its way to a value.
type slider struct {
	*action
	field    field
	track    injected.Track
	at, want float64
	presses  int
}

// slide drags a slider to a value, as pages may commit only on the release, and
// uses keys for what the pointer cannot resolve.
func (a *action) slide(ctx context.Context, f field, want float64, last bool) error {
	s := &slider{action: a, field: f, at: number(f.Value), want: want}
	if s.arrived() {
		return nil
	}
	if err := s.drag(ctx, last); err != nil {
		return err
	}
	if !s.arrived() && !s.track.Native {
		if err := s.useKeys(ctx); err != nil {
			return err
		}
	}
	return a.send(ctx, nil, last)
}

func (s *slider) arrived() bool { return nearly(s.at, s.want) }

// apply waits for input and reads the value that it led to.
func (s *slider) apply(ctx context.Context, in sequence) error {
	if err := s.wait(ctx, in); err != nil {
		return err
	}
	now, ok := s.readBack(ctx, s.field.el)
	if ok && !nearly(number(now.Value), s.want) {
		// A framework may show the step only with its next render.
		if err := s.rendered(ctx, s.field.el.doc); err != nil {
			return err
		}
		now, ok = s.readBack(ctx, s.field.el)
	}
	if !ok {
		return errDetached
	}
	s.field.el, s.at = now.el, number(now.Value)
	return nil
}

func (s *slider) drag(ctx context.Context, last bool) error {
	if err := s.field.el.doc.script.Track(s.field.el.id).Into(ctx, &s.track); err != nil {
		return err
	}
	d := &drag{action: s.action}
	defer d.abandon()
	err := s.reach(ctx, s.field.find, pressable, func(el *element, at point) error {
		if s.track.Middle != nil {
			at = plus(at, s.track.Unit, s.want-*s.track.Middle)
			s.track.Middle = nil // if that part is covered, the next try takes what is free
		}
		return d.press(ctx, el, at)
	})
	switch {
	case err != nil:
	case s.track.Native:
		err = s.stepTo(ctx, s.field, strconv.FormatFloat(s.want, 'f', -1, 64), false)
	default:
		err = s.search(ctx, s.track.Unit)
	}
	if err != nil {
		return err
	}
	var in sequence
	s.unread = true
	d.button(&in, false)
	if err := s.send(ctx, in, last && (s.track.Native || s.arrived())); err != nil || s.track.Native {
		return err
	}
	return s.apply(ctx, nil)
}

// search moves the held pointer until the value is right, correcting the
// estimate of the scale by each move's result.
func (s *slider) search(ctx context.Context, unit point) error {
	p := s.page
	now, err := s.field.el.field(ctx)
	if err != nil {
		return err
	}
	s.at = number(now.Value)
	origin, start := p.input.pointer, s.at
	moveTo := func(offset float64) error {
		var in sequence
		p.input.moveTo(&in, plus(origin, unit, offset))
		return s.apply(ctx, in)
	}
	offset, scale := 0.0, 1.0
	for i := 0; i < maxSliderMoves && !s.arrived(); i++ {
		was, move := s.at, (s.want-s.at)*scale
		offset += move
		if err := moveTo(offset); err != nil {
			return err
		}
		if s.at == start {
			return moveTo(0) // the press may have taken another thumb
		}
		if s.at == was {
			break
		}
		scale = move / (s.at - was)
	}
	return nil
}

// keyPair is the keys that usually raise and lower a slider.
type keyPair struct{ up, down string }

func (s *slider) useKeys(ctx context.Context) error {
	if _, err := s.focus(ctx, s.field, false); err != nil {
		return err
	}
	arrows := keyPair{"ArrowRight", "ArrowLeft"}
	step, err := s.measure(ctx, arrows)
	if err == nil && step == 0 {
		arrows = keyPair{"ArrowUp", "ArrowDown"}
		step, err = s.measure(ctx, arrows)
	}
	if err != nil || step == 0 {
		return err
	}
	if err := s.leap(ctx, math.Abs(step)*nearSteps); err != nil {
		return err
	}
	return s.stride(ctx, arrows, step)
}

// leap uses the keys for large steps while the value is further away than near.
func (s *slider) leap(ctx context.Context, near float64) error {
	for key, end := range map[string]string{"Home": s.field.Min, "End": s.field.Max} {
		if math.Abs(s.want-number(end))+near < math.Abs(s.want-s.at) {
			if err := s.repeat(ctx, key, 1); err != nil {
				return err
			}
		}
	}
	if math.Abs(s.want-s.at) <= near {
		return nil
	}
	pages := keyPair{"PageUp", "PageDown"}
	step, err := s.measure(ctx, pages)
	if err != nil || step == 0 {
		return err
	}
	return s.stride(ctx, pages, step)
}

// measure presses one of the keys, and returns what the raising one adds.
func (s *slider) measure(ctx context.Context, pair keyPair) (step float64, err error) {
	was := s.at
	if s.want > was {
		err = s.repeat(ctx, pair.up, 1)
		return s.at - was, err
	}
	err = s.repeat(ctx, pair.down, 1)
	return was - s.at, err
}

// stride comes as close as steps of that size can.
func (s *slider) stride(ctx context.Context, pair keyPair, step float64) error {
	for {
		gap := s.want - s.at
		key, count := pair.up, math.Round(gap/step)
		if count < 0 {
			key = pair.down
		}
		count = min(math.Abs(count), float64(maxSliderKeys-s.presses))
		if count < 1 || math.IsNaN(count) {
			return nil
		}
		if err := s.repeat(ctx, key, int(count)); err != nil || math.Abs(s.want-s.at) >= math.Abs(gap) {
			return err
		}
	}
}

func (s *slider) repeat(ctx context.Context, key string, count int) error {
	s.presses += count
	for {
		var in sequence
		for range min(count, keyBatch) {
			s.page.input.stroke(&in, key)
		}
		count -= keyBatch
		if count <= 0 {
			return s.apply(ctx, in)
		}
		if err := s.wait(ctx, in); err != nil {
			return err
		}
	}
}
