package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// scenario has either alone or shared.
type scenario struct {
	name string
	// alone launches its own servers.
	alone func(*trial, context.Context) error
	// shared runs on the one server whose memory is measured afterwards.
	shared func(*trial, context.Context, *session) error
	// large pages take the peers minutes, so they run them only on request.
	large bool
	// commands is for the contestants' shell commands, and not their MCP servers.
	commands bool
}

var scenarios = []scenario{
	{name: "start", alone: (*trial).start},
	{name: "shell", alone: (*trial).shell, commands: true},
	{name: "small", shared: (*trial).small},
	{name: "table", shared: (*trial).table},
	{name: "manual", shared: (*trial).manual},
	{name: "busy", shared: (*trial).busy},
	costScenario("styled", costPages[0]),
	costScenario("styled-long", costPages[1]),
	costScenario("shadows", costPages[2]),
	costScenario("plain", costPages[3]),
	{name: "scale", alone: (*trial).scale, large: true},
	{name: "huge", alone: (*trial).huge, large: true},
}

const (
	clicksPerRound = 2
	snapshotBudget = 32 << 10

	manualFile = "library/stdtypes.html"
	manualTop  = "The following sections describe the standard types"
	manualEnd  = "To format only a tuple you should therefore provide"
)

func (t *trial) start(ctx context.Context) error {
	for round := range t.rounds + 1 {
		err := t.withSession(ctx, func(s *session) error {
			shaken := time.Since(s.launched)
			view, err := s.open(ctx, t.site.URL+"/small")
			opened := time.Since(s.launched)
			if err != nil {
				return err
			}
			if err := shows(view, "Total 0 items"); err != nil {
				return err
			}
			if round == 0 {
				// This launch warms the file cache, so its times do not count.
				list, err := s.conn.client.ToolsJSON(ctx)
				t.record(toolList, sample{bytes: len(list)})
				return err
			}
			t.record(handshake, sample{time: shaken})
			t.record(firstPage, sample{time: opened})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) small(ctx context.Context, s *session) error {
	if _, err := s.open(ctx, t.site.URL+"/small"); err != nil {
		return err
	}
	return t.addItems(ctx, s, smallStep)
}

func (t *trial) busy(ctx context.Context, s *session) error {
	if _, err := s.open(ctx, t.site.URL+"/busy"); err != nil {
		return err
	}
	if err := t.site.awaitBusy(ctx); err != nil {
		return err
	}
	return t.addItems(ctx, s, busyStep)
}

func (t *trial) addItems(ctx context.Context, s *session, m metric) error {
	const button = "Add one"
	view, err := s.locate(ctx, []string{button})
	if err != nil {
		return err
	}
	for i := range t.rounds * clicksPerRound {
		if _, err := t.measureClick(ctx, s, m, view, button, fmt.Sprintf("Total %d items", i+1)); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) table(ctx context.Context, s *session) error {
	for range t.rounds {
		if _, err := t.openAndShip(ctx, s, tableRows, tableOpen, tableFirst); err != nil {
			return err
		}
	}
	return t.shipSpread(ctx, s, tableRows, tableStep)
}

// openAndShip opens a table and at once clicks its first row, by the ref in
// that view. It returns both views.
func (t *trial) openAndShip(ctx context.Context, s *session, rows int, open, click metric) ([]string, error) {
	opened, err := t.measureOpen(ctx, s, open, tablePath(rows), shipButton(1))
	if err != nil {
		return nil, err
	}
	clicked, err := t.measureClick(ctx, s, click, opened, shipButton(1), shipped(1))
	return []string{opened, clicked}, err
}

// shipSpread clicks rows all over the open table, back to back.
func (t *trial) shipSpread(ctx context.Context, s *session, rows int, m metric) error {
	picked := spread(rows, t.rounds*clicksPerRound)
	var buttons []string
	for _, row := range picked {
		buttons = append(buttons, shipButton(row))
	}
	view, err := s.locate(ctx, buttons)
	if err != nil {
		return err
	}
	// Searching a large view between clicks would give the server idle time.
	refs := make([]string, len(buttons))
	for i, button := range buttons {
		if refs[i], err = buttonRef(view, button); err != nil {
			return err
		}
	}
	for i, ref := range refs {
		if _, err := t.measure(m, func() (string, error) { return s.click(ctx, ref) }, shipped(picked[i])); err != nil {
			return err
		}
	}
	return nil
}

// spread picks n evenly spaced rows up to the last, in a fixed shuffled order.
func spread(rows, n int) []int {
	picked := rand.New(rand.NewPCG(1, 1)).Perm(n) //nolint:gosec // Every server must get the same order.
	for i, place := range picked {
		picked[i] = (place + 1) * rows / n
	}
	return picked
}

func (t *trial) manual(ctx context.Context, s *session) error {
	open := func() error {
		_, err := t.measureOpen(ctx, s, manualOpen, "/manual/"+manualFile, manualTop)
		return err
	}
	for range t.rounds {
		if err := open(); err != nil {
			return err
		}
		for _, m := range []metric{wholeFirst, wholeSame} {
			if _, err := t.measure(m, func() (string, error) { return s.whole(ctx) }, manualTop, manualEnd); err != nil {
				return err
			}
		}
		if t.server.name != axwright {
			// A peer has no budget: that first snapshot was its default one too.
			t.samples[manualSame] = t.samples[wholeFirst]
			continue
		}
		// Opened afresh, so that neither kind of snapshot prepares the other.
		if err := open(); err != nil {
			return err
		}
		if _, err := t.measure(manualSame, func() (string, error) { return s.snapshot(ctx) }, manualTop); err != nil {
			return err
		}
	}
	return nil
}

// scale gives each size a server of its own, so that memory is that size's alone.
func (t *trial) scale(ctx context.Context) error {
	for _, rows := range []int{tableRows, scaledRows} {
		if err := t.withSession(ctx, func(s *session) error { return t.scaleAt(ctx, s, rows) }); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) scaleAt(ctx context.Context, s *session, rows int) error {
	for range min(t.rounds, 3) {
		if _, err := t.openAndShip(ctx, s, rows, scaled(scaleOpen, rows), scaled(scaleFirst, rows)); err != nil {
			return err
		}
		whole := func() (string, error) { return s.whole(ctx) }
		if _, err := t.measure(scaled(scaleWhole, rows), whole, shipped(1), shipButton(rows)); err != nil {
			return err
		}
	}
	if err := t.shipSpread(ctx, s, rows, scaled(scaleStep, rows)); err != nil {
		return err
	}
	return t.measureMemory(ctx, s, scaled(scaleMemory, rows))
}

// huge runs once. Usable means that both ends of the page can be clicked.
func (t *trial) huge(ctx context.Context) error {
	return t.withSession(ctx, func(s *session) error {
		views, err := t.openAndShip(ctx, s, hugeRows, hugeOpen, hugeFirst)
		if err != nil {
			return err
		}
		last := shipButton(hugeRows)
		found, err := t.measure(hugeFind, func() (string, error) { return s.locate(ctx, []string{last}) }, last)
		if err != nil {
			return err
		}
		clicked, err := t.measureClick(ctx, s, hugeLast, found, last, shipped(hugeRows))
		if err != nil {
			return err
		}
		if t.server.name == axwright {
			if err := withinBudget(append(views, clicked)); err != nil {
				return err
			}
		}
		return t.measureMemory(ctx, s, hugeMemory)
	})
}

func withinBudget(views []string) error {
	for _, view := range views {
		size := 0
		for line := range strings.Lines(mcpclient.Reply{Text: view}.Section("Snapshot")) {
			if !strings.HasPrefix(line, "```") {
				size += len(line)
			}
		}
		if size > snapshotBudget {
			return fmt.Errorf("a snapshot of %d bytes is over the budget of %d", size, snapshotBudget)
		}
	}
	return nil
}
