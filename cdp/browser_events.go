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
	DownloadFinished                  // Text, Path: the receiver takes the file, unless KeepDownloads has
	DownloadFailed                    // Text
	StillPending                      // Items
	RequestCutOff                     // Request: a write that a navigation left without an answer
	PromptAsked                       // Text, Remedy: what the page asked the browser for, and what became of it
	Issue                             // Text, Message: why the browser blocked something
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
	Remedy   remedy.Code    // what helps with a Notice
	Message  ConsoleMessage // of a ConsoleError, ConsoleNote or Issue, for MapSources

	guid string // of a download
}

// maxEvents bounds the chatter kept between two replies.
const maxEvents = 200

func (e Event) chatter() bool {
	return e.Kind == RequestFailed || e.Kind == RequestCutOff || e.Kind == ConsoleError || e.Kind == MessagePassed || e.Kind == Issue
}

// A subscriber is told of each event in a context, under b.mu.
type subscriber interface{ note(Event) }

// emit needs b.mu.
func (c *Context) emit(e Event) {
	for _, s := range c.subscribers {
		s.note(e)
	}
}

// eventQueue is the subscriber that keeps events for the next reply.
type eventQueue struct {
	c       *Context
	list    []Event
	dropped int
}

// note leaves the chatter of other tabs to their logs.
func (q *eventQueue) note(e Event) {
	switch current := q.c.current; {
	case e.chatter() && e.Page != current && current != nil && e.Page != current.opener && e.Page.opener != current:
	case len(q.list) >= maxEvents && (e.chatter() || len(q.list) >= 5*maxEvents):
		q.dropped++
	default:
		q.list = append(q.list, e)
	}
}

func (q *eventQueue) withdraw(match func(Event) bool) { q.list = slices.DeleteFunc(q.list, match) }

// TakeEvents returns the events since the last call, and how many more there
// were than could be kept.
func (c *Context) TakeEvents() (events []Event, dropped int) {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	events, dropped = slices.Clip(c.events.list), c.events.dropped
	c.events = eventQueue{c: c}
	return events, dropped
}
