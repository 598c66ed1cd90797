// Package profiles keeps saved sign-ins: what sites have stored in a browser, as one private file for each name.
//
// A profile is data, not a browser's folder. It can so be given to a browser that is already running,
// and it is whole on the disk at every moment, which a killed browser's folder is not.
package profiles

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// State has the shape of Playwright's storageState.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is for one host, unless its Domain begins with a dot.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, or NoExpiry.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is empty if the site gave none, which browsers treat a little more freely than Lax.
	SameSite string `json:"sameSite,omitempty"`
	// PartitionKey is the site in the address bar, for a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// NoExpiry marks a cookie that a browser would keep only until it exits.
const NoExpiry = -1

// Origin is what one origin has stored. Its lists stay JSON, since a page's strings need not be valid Unicode.
type Origin struct {
	Origin       string          `json:"origin"`
	LocalStorage json.RawMessage `json:"localStorage"`
	IndexedDB    json.RawMessage `json:"indexedDB,omitempty"`
}

var emptyList = json.RawMessage("[]")

func isEmpty(list json.RawMessage) bool { return list == nil || bytes.Equal(list, emptyList) }

// update takes the lists that are not nil, and reports whether that changed anything. An empty origin is dropped.
func (s *State) update(change Origin) bool {
	old := Origin{Origin: change.Origin, LocalStorage: emptyList}
	at := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == change.Origin })
	if at >= 0 {
		old = s.Origins[at]
		s.Origins = slices.Delete(s.Origins, at, at+1)
	}
	now := old
	if change.LocalStorage != nil {
		now.LocalStorage = change.LocalStorage
	}
	if change.IndexedDB != nil {
		now.IndexedDB = change.IndexedDB
	}
	if isEmpty(now.IndexedDB) {
		now.IndexedDB = nil
	}
	if !isEmpty(now.LocalStorage) || now.IndexedDB != nil {
		s.Origins = append(s.Origins, now)
	}
	return !bytes.Equal(old.LocalStorage, now.LocalStorage) || !bytes.Equal(old.IndexedDB, now.IndexedDB)
}

// Sites names the hosts that have stored anything.
func (s *State) Sites() []string {
	sites := []string{}
	for _, cookie := range s.Cookies {
		sites = append(sites, strings.TrimPrefix(cookie.Domain, "."))
	}
	for _, origin := range s.Origins {
		if address, ok := webAddress(origin.Origin); ok {
			sites = append(sites, address.Hostname())
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
