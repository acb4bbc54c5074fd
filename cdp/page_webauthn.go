package cdp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webauthn"

	"github.com/axwright/axwright/cdp/rpc"
)

// Chrome's virtual authenticators belong to one tab each. A context keeps the
// passkeys, and copies them to every tab's, so that they act as one.

// Passkey describes a credential of the virtual authenticator. Its key never leaves it.
type Passkey struct {
	Site, User string
	SignCount  int
}

// wirePasskey is the protocol's credential without its extensions, whose mere presence Chrome refuses.
type wirePasskey struct {
	CredentialID         []byte `json:"credentialId"`
	IsResidentCredential bool   `json:"isResidentCredential"`
	RpID                 string `json:"rpId,omitempty"`
	PrivateKey           []byte `json:"privateKey"`
	UserHandle           []byte `json:"userHandle,omitempty"`
	SignCount            int    `json:"signCount"`
	UserName             string `json:"userName,omitempty"`
	UserDisplayName      string `json:"userDisplayName,omitempty"`
}

type passkeyAt struct {
	AuthenticatorID webauthn.AuthenticatorID `json:"authenticatorId"`
	Credential      *wirePasskey             `json:"credential"`
}

var addPasskey = proto.Command[passkeyAt, proto.Empty]{Method: webauthn.CommandAddCredential}

// keyring is a context's virtual authenticator. It is guarded by b.mu.
type keyring struct {
	on          bool
	credentials []*wirePasskey
}

// authenticator is a tab's copy of the keyring.
type authenticator struct {
	id      webauthn.AuthenticatorID
	pending bool
	err     error
}

const maxPasskeys = 100

func init() {
	onSetUp(func(s *session) {
		if s.target == s.page.id && s.page.c.overrides.keyring.on {
			s.addAuthenticator()
		}
	})
	listen(sessionEvents, webauthn.CredentialAdded.Method, func(s *session, e *passkeyAt) {
		s.shareCredential(e.Credential, "registered")
	})
	listen(sessionEvents, webauthn.CredentialAsserted.Method, func(s *session, e *passkeyAt) {
		s.shareCredential(e.Credential, "used")
	})
	listen(sessionEvents, webauthn.CredentialDeleted.Method, func(s *session, e *webauthn.EventCredentialDeleted) {
		s.dropCredentials(func(old *wirePasskey) bool { return bytes.Equal(old.CredentialID, e.CredentialID) })
	})
}

// SetAuthenticator turns on an authenticator that consents to every request of the
// context's tabs, or turns it off. Its passkeys are kept meanwhile.
func (c *Context) SetAuthenticator(ctx context.Context, on bool) error {
	p, err := c.Page(ctx)
	if err != nil {
		return err
	}
	return p.operate(ctx, func(ctx context.Context) error {
		c.b.update(func() { c.switchAuthenticator(on) })
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		if err := c.b.wait(ctx, func() bool { return !kept[authenticator](p).pending }); err != nil {
			return err
		}
		if err := read(c.b, func() error { return kept[authenticator](p).err }); err != nil {
			c.b.update(func() { c.switchAuthenticator(false) })
			return errors.Join(errors.New("this browser has no virtual authenticator"), err)
		}
		return nil
	})
}

// Passkeys returns the authenticator's passkeys, and whether it is on.
func (c *Context) Passkeys() (list []Passkey, on bool) {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	for _, key := range c.overrides.keyring.credentials {
		list = append(list, Passkey{key.RpID, key.UserName, key.SignCount})
	}
	return list, c.overrides.keyring.on
}

// ClearPasskeys deletes all passkeys.
func (c *Context) ClearPasskeys(ctx context.Context) error {
	return c.override(ctx, nil, func(o *overrides) error { o.keyring.credentials = nil; return nil }, func(s *session) {
		if id := kept[authenticator](s.page).id; id != "" && s == s.page.session {
			rpc.Send(s.Session, webauthn.ClearCredentials, webauthn.ClearCredentialsParams{AuthenticatorID: id})
		}
	})
}

// The methods below need b.mu.

func (c *Context) switchAuthenticator(on bool) {
	if c.overrides.keyring.on == on {
		return
	}
	c.overrides.keyring.on = on
	for _, p := range c.pages {
		if on {
			p.session.addAuthenticator()
			continue
		}
		*kept[authenticator](p) = authenticator{}
		rpc.Send(p.session.Session, webauthn.Disable, proto.Empty{})
		p.modal.setDeclined(promptPasskey, c.b.declinedPrompts()[promptPasskey])
	}
}

func (s *session) addAuthenticator() {
	p := s.page
	p.modal.setDeclined(promptPasskey, false)
	*kept[authenticator](p) = authenticator{pending: true}
	rpc.Send(s.Session, webauthn.Enable, webauthn.EnableParams{EnableUI: new(false)})
	call := rpc.Send(s.Session, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{Options: &webauthn.VirtualAuthenticatorOptions{
		Protocol: webauthn.AuthenticatorProtocolCtap2, Ctap2version: webauthn.Ctap2versionCtap21, Transport: webauthn.AuthenticatorTransportInternal,
		HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
	}})
	go func() {
		added, err := call.Wait(context.Background()) // it ends with the session
		p.b.update(func() {
			*kept[authenticator](p) = authenticator{id: added.AuthenticatorID, err: err}
			for _, key := range p.c.overrides.keyring.credentials {
				rpc.Send(s.Session, addPasskey, passkeyAt{added.AuthenticatorID, key})
			}
		})
	}()
}

// otherAuthenticators calls do for the context's other tabs.
func (s *session) otherAuthenticators(do func(*rpc.Session, webauthn.AuthenticatorID)) {
	for _, p := range s.page.c.pages {
		if id := kept[authenticator](p).id; id != "" && p != s.page {
			do(p.session.Session, id)
		}
	}
}

// dropCredentials follows this tab's authenticator, which has dropped them itself.
func (s *session) dropCredentials(match func(*wirePasskey) bool) {
	ring := &s.page.c.overrides.keyring
	ring.credentials = slices.DeleteFunc(slices.Clone(ring.credentials), func(key *wirePasskey) bool {
		if !match(key) {
			return false
		}
		s.otherAuthenticators(func(tab *rpc.Session, id webauthn.AuthenticatorID) {
			rpc.Send(tab, webauthn.RemoveCredential, webauthn.RemoveCredentialParams{AuthenticatorID: id, CredentialID: key.CredentialID})
		})
		return true
	})
}

// shareCredential keeps a new passkey, or a new count of one's uses, which servers check.
func (s *session) shareCredential(key *wirePasskey, verb string) {
	c := s.page.c
	if key == nil || !c.overrides.keyring.on {
		return
	}
	s.dropCredentials(func(old *wirePasskey) bool {
		sameAccount := old.IsResidentCredential && key.IsResidentCredential && old.RpID == key.RpID && bytes.Equal(old.UserHandle, key.UserHandle)
		return sameAccount || bytes.Equal(old.CredentialID, key.CredentialID)
	})
	if ring := &c.overrides.keyring; len(ring.credentials) < maxPasskeys {
		ring.credentials = append(ring.credentials, key)
		s.otherAuthenticators(func(tab *rpc.Session, id webauthn.AuthenticatorID) {
			rpc.Send(tab, addPasskey, passkeyAt{id, key})
		})
	}
	c.emit(Event{Kind: Notice, Page: s.page, Text: fmt.Sprintf("A passkey of %s for %s was %s.", quoted(key.UserName), quoted(key.RpID), verb)})
}
