package sitedata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tabwire/host/internal/launcher"
	"tabwire/host/internal/profiles"
)

// cookie is the browser's form, which differs only in its partition and in having no expiry of -1.
type cookie struct {
	profiles.Cookie
	Expires   *float64   `json:"expires,omitempty"`
	Partition *partition `json:"partitionKey,omitempty"`
	Opaque    bool       `json:"partitionKeyOpaque,omitempty"`
}

type partition struct {
	Site              string `json:"topLevelSite"`
	CrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func inBrowserForm(saved profiles.Cookie) cookie {
	c := cookie{Cookie: saved}
	if saved.Expires != profiles.NoExpiry {
		c.Expires = &saved.Expires
	}
	if saved.PartitionKey != "" {
		c.Partition = &partition{saved.PartitionKey, saved.CrossSiteAncestor == nil || *saved.CrossSiteAncestor}
	}
	return c
}

// compareCookies orders cookies by what tells them apart.
func compareCookies(a, b profiles.Cookie) int {
	return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.PartitionKey, b.PartitionKey))
}

func (s *Sites) setCookies(ctx context.Context, saved []profiles.Cookie) error {
	saved = slices.DeleteFunc(slices.Clone(saved), func(c profiles.Cookie) bool { return c.Expired(time.Now()) })
	if len(saved) == 0 {
		return nil
	}
	if err := s.offerCookies(ctx, saved); err != nil {
		return err
	}
	taken, err := s.allCookies(ctx)
	for _, c := range saved {
		if _, found := slices.BinarySearchFunc(taken, c, compareCookies); !found && err == nil {
			s.notify(fmt.Sprintf("the browser refused the cookie %.60q of %.100s", c.Name, c.Domain))
		}
	}
	return err
}

// offerCookies halves a list that is refused, since one bad cookie spoils it all.
func (s *Sites) offerCookies(ctx context.Context, saved []profiles.Cookie) error {
	cookies := make([]cookie, len(saved))
	for i, c := range saved {
		cookies[i] = inBrowserForm(c)
	}
	err := s.send(ctx, "", command{"Storage.setCookies", args{"cookies": cookies}})
	if _, refused := errors.AsType[*launcher.Refusal](err); !refused {
		return err
	} else if half := len(saved) / 2; half > 0 {
		return errors.Join(s.offerCookies(ctx, saved[:half]), s.offerCookies(ctx, saved[half:]))
	}
	return nil
}

func (s *Sites) allCookies(ctx context.Context) (saved []profiles.Cookie, err error) {
	var all struct{ Cookies []cookie }
	err = s.browser.Call(ctx, "", "Storage.getCookies", nil, &all)
	for _, c := range all.Cookies {
		if c.Cookie.Expires = profiles.NoExpiry; c.Expires != nil {
			c.Cookie.Expires = *c.Expires
		}
		if c.Partition != nil {
			c.PartitionKey, c.CrossSiteAncestor = c.Partition.Site, &c.Partition.CrossSiteAncestor
		}
		// An opaque partition ends with its page.
		if !c.Opaque {
			saved = append(saved, c.Cookie)
		}
	}
	slices.SortStableFunc(saved, compareCookies)
	return saved, err
}

// Cookies fails once the last tab has closed, when the browser begins to drop the cookies that have no expiry.
func (s *Sites) Cookies(ctx context.Context) ([]profiles.Cookie, error) {
	saved, err := s.allCookies(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tabs) == 0 {
		return nil, launcher.ErrGone
	}
	return saved, err
}
