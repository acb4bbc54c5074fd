package storagestate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Cookie is a cookie as Playwright writes it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL may stand for Domain, Path and Secure in a cookie that is to be set.
	URL string `json:"url,omitempty"`
	// Domain starts with a dot if the cookie is for subdomains too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970; -1 or 0 for the end of the session.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// SentTo reports whether a request for the address would carry the cookie.
func (k Cookie) SentTo(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	host, path := strings.ToLower(u.Hostname()), cmp.Or(u.Path, "/")
	trusted := u.Scheme == "https" || host == "localhost" || host == "127.0.0.1" || strings.HasSuffix(host, ".localhost")
	return (host == k.Domain || strings.HasPrefix(k.Domain, ".") && strings.HasSuffix("."+host, k.Domain)) &&
		(path == k.Path || strings.HasPrefix(path, strings.TrimSuffix(k.Path, "/")+"/")) && (trusted || !k.Secure)
}

// Expired reports whether the cookie's time has passed.
func (k Cookie) Expired() bool { return k.Expires > 0 && k.Expires <= float64(time.Now().Unix()) }

// Normalize fills in what may be left out, and refuses what cannot be a cookie.
func (k Cookie) Normalize() (Cookie, error) {
	if k.URL != "" {
		u, err := url.Parse(strings.TrimSpace(k.URL))
		if err != nil || u.Scheme != "http" && u.Scheme != "https" {
			return k, errors.New("its url must start with http:// or https://")
		}
		k.Domain, k.Path = cmp.Or(k.Domain, u.Hostname()), cmp.Or(k.Path, u.Path[:strings.LastIndex(u.Path, "/")+1])
		k.URL, k.Secure = "", k.Secure || u.Scheme == "https"
	}
	k.Domain, k.Path = strings.ToLower(strings.TrimSpace(k.Domain)), cmp.Or(strings.TrimSpace(k.Path), "/")
	k.Name, k.Value = strings.TrimSpace(k.Name), strings.Trim(k.Value, " \t")
	sameSite, known := map[string]string{
		"": "", "unspecified": "", "strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
	}[strings.ToLower(strings.TrimSpace(k.SameSite))]
	switch {
	case k.Domain == "":
		return k, errors.New("it needs a domain or a url")
	case strings.ContainsAny(k.Domain, "/ ") || strings.Count(k.Domain, ":") == 1:
		return k, fmt.Errorf("its domain must be a host name with no scheme or port, not %s", quoted(k.Domain))
	case k.Path[0] != '/':
		return k, errors.New("its path must start with /")
	case !known:
		return k, fmt.Errorf("its sameSite must be Strict, Lax or None, not %s", quoted(k.SameSite))
	case k.Expires > 1e11:
		return k, errors.New("its expires must be in seconds since 1970, not milliseconds")
	case strings.ContainsAny(k.Name, "=;\r\n\x00") || strings.ContainsAny(k.Value, ";\r\n\x00"):
		return k, errors.New("it cannot hold a semicolon or a line break, nor its name an =. Percent-encode them")
	case len(k.Name)+len(k.Value) > 4096:
		return k, errors.New("it is over the browser's limit of 4,096 bytes")
	}
	k.SameSite = sameSite
	return k, nil
}
