package cdp

import (
	"errors"
	"time"

	"github.com/axwright/axwright/cdp/devices"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/origin"
	"github.com/axwright/axwright/internal/secret"
)

// DefaultConfig returns the settings that axwright has without flags.
func DefaultConfig() Config {
	return Config{
		ActionTimeout: 5 * time.Second, NavigationTimeout: time.Minute, SettleLimit: time.Second,
		TestIDAttribute: "data-testid", Locators: true, DownloadLimit: 1 << 30,
	}
}

type (
	// Size is a viewport's size in CSS pixels.
	Size = devices.Size
	// StorageState is cookies and local storage, in Playwright's file format.
	StorageState = storagestate.State
	// Cookie is a cookie as Playwright writes it.
	Cookie = storagestate.Cookie
	// OriginState is one origin's local storage.
	OriginState = storagestate.OriginState
	// StorageItem is an entry of local or session storage.
	StorageItem = storagestate.Item
	// OriginPolicy is the origins that pages may reach. The zero value allows
	// all, and its Narrow and Block return stricter ones.
	OriginPolicy = origin.Policy
	// Secrets are values that are typed by their names, and masked in all output.
	Secrets = secret.Set
)

// NewSecrets returns the secrets for a Guard, from their values by name.
func NewSecrets(values map[string]string) (*Secrets, error) { return secret.New(values) }

var errNoContext = errors.New("the browser has no default context, as it was started without a session state. Pass Config.NewSessionState() to Start, or use NewContext")
