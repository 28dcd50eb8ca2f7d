package outbound

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Grant lets a module call a host, and send it some secrets.
type Grant struct {
	// Host is a name, *.name for all below it, or an address. It may have a
	// port; without one, the ports are 80 and 443.
	Host string
	// Module is a module's name. The default is the built-in one, which has the http task.
	Module string
	// Tenant limits the grant to one tenant.
	Tenant  string
	Secrets []string
	// Private lets a name lead to a loopback or private address. An address that
	// is given as the host needs none, and nor does localhost.
	Private bool
}

const builtInModule = "braid"

// ParseGrant reads HOST[:PORT][,module=NAME][,tenant=NAME][,secret=NAME]...[,private].
func ParseGrant(text string) (Grant, error) {
	parts := strings.Split(text, ",")
	g := Grant{Host: parts[0]}
	for _, part := range parts[1:] {
		switch key, v, _ := strings.Cut(part, "="); {
		case part == "private":
			g.Private = true
		case key == "module" && v != "":
			g.Module = v
		case key == "tenant" && v != "":
			g.Tenant = v
		case key == "secret" && v != "":
			g.Secrets = append(g.Secrets, v)
		default:
			return g, fmt.Errorf("the grant %q has %q; expected module=NAME, tenant=NAME, secret=NAME or private", text, part)
		}
	}
	return g, g.check()
}

func (g *Grant) split() (host, port string) {
	host, port, err := net.SplitHostPort(g.Host)
	if err != nil {
		host = strings.Trim(g.Host, "[]")
	}
	return strings.ToLower(host), port
}

func (g *Grant) check() error {
	host, port := g.split()
	_, addressErr := netip.ParseAddr(host)
	_, portErr := strconv.ParseUint(cmp.Or(port, "80"), 10, 16)
	if name := strings.TrimPrefix(host, "*."); name == "" || portErr != nil || addressErr != nil && strings.ContainsAny(name, "*/:@ ") {
		return fmt.Errorf("%q cannot be granted; expected a host such as api.example.com, *.example.com or 127.0.0.1:8080", g.Host)
	}
	return nil
}

func (g *Grant) covers(call *Call, u *url.URL) bool {
	host, port := g.split()
	asked, askedPort := strings.ToLower(u.Hostname()), u.Port()
	if askedPort == "" {
		askedPort = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	suffix, wild := strings.CutPrefix(host, "*")
	return cmp.Or(g.Module, builtInModule) == call.Module && (g.Tenant == "" || g.Tenant == call.Tenant) &&
		(asked == host || wild && strings.HasSuffix(asked, suffix)) &&
		(askedPort == port || port == "" && (askedPort == "80" || askedPort == "443"))
}

// reach is the addresses that a call may be dialled to.
type reach int

const (
	public  reach = iota
	private       // loopback and private networks too
	named         // the operator has named the address itself
)

// permit returns how far a call may reach at a URL, or refuses it or one of its secrets there.
func (c *Client) permit(call *Call, u *url.URL, secrets []string) (reach, error) {
	if u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return public, refuse(CodeNotAllowed, "the URL must begin with http:// or https:// and a host")
	} else if c.options.Transport != nil && c.options.Grants == nil {
		return named, nil
	}
	granted, farthest := false, public
	missing := slices.Clone(secrets)
	for _, g := range c.options.Grants {
		if !g.covers(call, u) {
			continue
		}
		granted, missing = true, slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(g.Secrets, name) })
		if _, err := netip.ParseAddr(u.Hostname()); err == nil && !strings.HasPrefix(g.Host, "*") {
			farthest = named
		} else if g.Private || strings.EqualFold(u.Hostname(), "localhost") {
			farthest = max(farthest, private)
		}
	}
	if granted && len(missing) == 0 {
		return farthest, nil
	}
	needed := u.Host
	if call.Module != builtInModule {
		needed += ",module=" + call.Module
	}
	needed = strings.Join(append([]string{needed}, secrets...), ",secret=")
	if granted {
		return public, refuse(CodeNotAllowed, "the secret %s may not be sent to %s; the operator can allow that with the grant %s", missing[0], u.Host, needed)
	}
	return public, refuse(CodeNotAllowed, "the host %s is not allowed; the operator can allow it with the grant %s", u.Host, needed)
}

// special are ranges that IsGlobalUnicast takes for public, and that are not or can lead to what is not.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b::/32"), netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// allows returns an error if a name has led to an address beyond the reach.
func (r reach) allows(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	inner := address.IsLoopback() || address.IsPrivate() || slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(address) })
	switch {
	case r == named, !inner && address.IsGlobalUnicast(), r == private && inner && !address.IsUnspecified():
		return nil
	case inner:
		return refuse(CodeNotAllowed, "the host has the private address %s; the operator can allow that by adding ,private to its grant", address)
	}
	return refuse(CodeNotAllowed, "the host has the address %s, which can be granted only as itself", address)
}
