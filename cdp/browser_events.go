package cdp

import (
	"slices"

	"github.com/axwright/axwright/internal/remedy"
)

// EventKind says what an Event reports, and which of its fields are set.
type EventKind int

// The kinds of Event.
const (
	Notice           EventKind = iota // Text
	RequestFailed                     // Request
	ConsoleError                      // Text, Uncaught
	ConsoleNote                       // Text, and in Role the type: a message below error that the console level asks for
	MessagePassed                     // Role, Text: a live region said it and stopped
	TabOpened                         // Page
	TabClosed                         // URL
	TabCrashed                        // Page
	DialogAnswered                    // Role, Text: answered in order to leave the page
	DownloadFinished                  // Text, Path: the receiver takes the file
	DownloadFailed                    // Text
	StillPending                      // Items
	RequestCutOff                     // Request: a write that a navigation left without an answer
)

// Event is something that happened since the last reply.
type Event struct {
	Kind     EventKind
	Page     *Page
	Role     string
	Text     string
	URL      string
	Path     string
	Request  Request
	Items    []string
	Uncaught bool
	Remedy   remedy.Code // what helps with a Notice
}

// maxEvents bounds the chatter kept between two replies.
const maxEvents = 200

func (e Event) chatter() bool {
	return e.Kind == RequestFailed || e.Kind == RequestCutOff || e.Kind == ConsoleError || e.Kind == MessagePassed
}

// emit needs b.mu. Other tabs keep their chatter to their logs.
func (c *Context) emit(e Event) {
	c.activity.note(e)
	switch {
	case e.chatter() && e.Page != c.current && c.current != nil && e.Page != c.current.opener && e.Page.opener != c.current:
	case len(c.events) >= maxEvents && (e.chatter() || len(c.events) >= 5*maxEvents):
		c.dropped++
	default:
		c.events = append(c.events, e)
	}
}

// TakeEvents returns the events since the last call, and how many more there
// were than could be kept.
func (c *Context) TakeEvents() (events []Event, dropped int) {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	events, dropped = slices.Clip(c.events), c.dropped
	c.events, c.dropped = nil, 0
	return events, dropped
}
