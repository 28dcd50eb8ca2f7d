package outbound

import (
	"net/netip"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func grants(t *testing.T, texts ...string) (list []Grant) {
	t.Helper()
	for _, text := range texts {
		g, err := ParseGrant(text)
		require.NoError(t, err)
		list = append(list, g)
	}
	return list
}

func TestParseGrant(t *testing.T) {
	assert.Equal(t,
		[]Grant{{Host: "*.example.com:8443", Module: "pay", Tenant: "acme", Secrets: []string{"A", "B"}, Private: true}},
		grants(t, "*.example.com:8443,module=pay,tenant=acme,secret=A,secret=B,private"))
	for _, text := range []string{
		"", "*", "*.", "a*.example.com", "https://example.com", "example.com/path", "example.com:http", "example.com:70000",
		"user@example.com", "example.com,secret=", "example.com,public",
	} {
		_, err := ParseGrant(text)
		assert.Error(t, err, text)
	}
	_, err := New(Options{Grants: []Grant{{Host: "*"}}})
	assert.ErrorContains(t, err, "cannot be granted")
}

func TestWhatAGrantPermits(t *testing.T) {
	const refused reach = -1
	for _, test := range []struct {
		grant, url string
		secrets    []string
		want       reach
	}{
		{"example.com", "https://example.com/a", nil, public},
		{"Example.com", "http://EXAMPLE.com:80", nil, public},
		{"example.com", "https://example.com:8443", nil, refused},
		{"example.com:8443", "https://example.com:8443", nil, public},
		{"example.com:443", "http://example.com", nil, refused},
		{"example.com", "https://api.example.com", nil, refused},
		{"example.com", "https://example.com@other.example", nil, refused},
		{"example.com", "ftp://example.com:80", nil, refused},
		{"*.example.com", "https://a.b.example.com", nil, public},
		{"*.example.com", "https://example.com", nil, refused},
		{"*.example.com", "https://notexample.com", nil, refused},
		{"*.0.1", "http://10.0.0.1", nil, public},
		{"example.com,private", "https://example.com", nil, private},
		{"localhost:81", "http://localhost:81", nil, private},
		{"10.0.0.1", "http://10.0.0.1", nil, named},
		{"[::1]:81", "http://[::1]:81", nil, named},
		{"example.com,module=pay", "https://example.com", nil, refused},
		{"example.com,tenant=acme", "https://example.com", nil, public},
		{"example.com,tenant=other", "https://example.com", nil, refused},
		{"example.com,secret=A", "https://example.com", []string{"A"}, public},
		{"example.com,secret=A", "https://example.com", []string{"A", "B"}, refused},
	} {
		target, err := url.Parse(test.url)
		require.NoError(t, err)
		c := Client{options: Options{Grants: grants(t, test.grant)}}
		got, err := c.permit(&Call{Tenant: "acme", Module: builtInModule}, target, test.secrets)
		if err != nil {
			got = refused
		}
		assert.Equal(t, test.want, got, "%s for %s", test.grant, test.url)
	}
}

func TestTheAddressesWithinEachReach(t *testing.T) {
	for least, addresses := range map[reach][]string{
		public: {"203.0.113.7", "2001:db8::1"},
		private: {
			"127.0.0.1", "::1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "fd00::1",
			"::ffff:127.0.0.1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
		},
		named: {"169.254.1.1", "::ffff:169.254.1.1", "fe80::1%eth0", "224.0.0.1", "0.0.0.0", "::"},
	} {
		for _, address := range addresses {
			for r := public; r <= named; r++ {
				assert.Equal(t, r >= least, r.allows(netip.MustParseAddr(address)) == nil, "%s with the reach %d", address, r)
			}
		}
	}
}
