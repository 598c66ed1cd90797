package config

import (
	"strings"
	"testing"

	"tabwire/host/internal/egress"
)

func TestTheProxyComesFromOurSettingOrTheUsualVariables(t *testing.T) {
	for _, c := range []struct {
		file string
		env  variables
		want egress.Proxy
	}{
		{"", variables{"https_proxy": "p:1", "NO_PROXY": ".a"}, egress.Proxy{Secure: "p:1", Plain: "p:1", Except: ".a"}},
		{"HTTP_PROXY=q:2\nFTP_PROXY=f:3", variables{"HTTPS_PROXY": "p:1"}, egress.Proxy{Secure: "p:1", Plain: "q:2"}},
		{"TABWIRE_PROXY=socks5://s\nTABWIRE_NO_PROXY=b", variables{"HTTPS_PROXY": "p:1", "NO_PROXY": "a"},
			egress.Proxy{Secure: "socks5://s", Plain: "socks5://s", Except: "b"}},
		{"TABWIRE_PROXY=Off", variables{"HTTPS_PROXY": "p:1"}, egress.Proxy{}},
		// Another program's variable must not keep the service from starting.
		{"", variables{"HTTPS_PROXY": "socks4://s"}, egress.Proxy{Secure: "socks4://s", Plain: "socks4://s"}},
	} {
		if got, err := read(t.TempDir(), c.file, c.env); err != nil || got.Proxy != c.want {
			t.Errorf("%q with %v: %+v, %v", c.file, c.env, got.Proxy, err)
		}
	}
	for _, bad := range []string{"on", "ftp://u:s3cret@p", "http://u:s3cret/x@p", "http://p/proxy.pac"} {
		if _, err := read(t.TempDir(), "", variables{"TABWIRE_PROXY": bad}); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", bad, err)
		}
	}
}
