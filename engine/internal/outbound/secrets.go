package outbound

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

// A name has no double or outer underscore, so that no two tenants' variables can be spelled alike.
var plainName = regexp.MustCompile(`^[A-Za-z0-9]+(_[A-Za-z0-9]+)*$`)

// secret reads a tenant's secret from the environment, or else from its file.
func (o *Options) secret(tenant, name string) (string, error) {
	if o.Secret != nil {
		return o.Secret(tenant, name)
	} else if !plainName.MatchString(name) {
		return "", errors.New("its name must be letters and digits, with single underscores between them")
	}
	variable := "BRAID_SECRET_" + name
	if tenant != api.DefaultTenant {
		variable = "BRAID_SECRET_" + tenant + "__" + name
	}
	if secret, set := os.LookupEnv(variable); set && plainName.MatchString(tenant) {
		return secret, nil
	} else if o.SecretsDir == "" {
		return "", fmt.Errorf("it is not set; set %s", variable)
	} else if !filepath.IsLocal(tenant) || filepath.Base(tenant) != tenant {
		return "", fmt.Errorf("the tenant %q cannot have a directory of secrets", tenant)
	}
	path := filepath.Join(o.SecretsDir, tenant, name)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("it is not set; set %s, or write it to %s", variable, path)
	}
	return strings.TrimRight(strings.TrimPrefix(string(content), "\ufeff"), "\r\n"), err
}

// secretsOf returns the names of the secrets in a request, sorted.
func secretsOf(r *abi.Request) []string {
	var names []string
	texts := []abi.Text{r.URL, r.Body}
	for _, text := range r.Headers {
		texts = append(texts, text)
	}
	for _, part := range slices.Concat(texts...) {
		if part.Secret != "" {
			names = append(names, part.Secret)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// vault is the secrets of one call, by name.
type vault map[string]string

func escape(secret string, how abi.Escape) string {
	switch how {
	case abi.EscapeURL:
		return strings.ReplaceAll(url.QueryEscape(secret), "+", "%20")
	case abi.EscapeJSON:
		quoted := value.Text(secret)
		return string(quoted[1 : len(quoted)-1])
	}
	return secret
}

func (v vault) fill(text abi.Text) string {
	var b strings.Builder
	for _, part := range text {
		if b.WriteString(part.Text); part.Secret != "" {
			b.WriteString(escape(v[part.Secret], part.Escape))
		}
	}
	return b.String()
}

// hide takes the secrets out of what a server or the network has said, as they were sent.
func (v vault) hide(text string) string {
	for _, secret := range slices.SortedFunc(maps.Values(v), func(a, b string) int { return len(b) - len(a) }) {
		for _, form := range []string{secret, escape(secret, abi.EscapeURL), url.QueryEscape(secret), escape(secret, abi.EscapeJSON)} {
			if form != "" {
				text = strings.ReplaceAll(text, form, "[secret]")
			}
		}
	}
	return text
}

// hideIn is hide for JSON, however its strings are escaped.
func (v vault) hideIn(body value.JSON) value.JSON {
	switch {
	case len(v) == 0:
	case body.Is("array"):
		var items []value.JSON
		for _, item := range body.Members {
			items = append(items, v.hideIn(item))
		}
		return value.List(items)
	case body.Is("object"):
		var members []value.Member
		for name, member := range body.Members {
			members = append(members, value.Member{Name: v.hide(name), Value: v.hideIn(member)})
		}
		return value.Object(members)
	case v.hide(body.Text()) != body.Text():
		return value.Text(v.hide(body.Text()))
	}
	return body
}
